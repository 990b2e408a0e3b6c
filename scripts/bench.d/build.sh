# shellcheck shell=bash disable=SC2154
# What recording costs a build of prowl itself, with its hundreds of short processes.
cmake -S "$root" -B tree -G "Unix Makefiles" -DCMAKE_C_COMPILER_LAUNCHER= >/dev/null
export CCACHE_DISABLE=1
plain=(make -B -j2 -C tree prowl)
recorded=("$prowl" record -o build.prowl -- "${plain[@]}")
race plain recorded
row "build: make -j2 of prowl, recorded / plain" \
    "$(ratio "${best[recorded]}" "${best[plain]}")" "<= 1.1" "${best[recorded]} s, ${best[plain]} s"
