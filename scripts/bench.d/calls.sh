# shellcheck shell=bash disable=SC2154
# What counting the calls of unchanged native programs costs, and how true its times are.
here=$root/scripts/bench.d programs=$root/tests/native/programs
ask() { python3 "$here/calls.py" "$prowl" "$@"; }

# compare NAME OPTION COMMAND...
compare() {
    local plain=("${@:3}") counting=("$prowl" record --mode calls ${2:+"$2"})
    local paused=("${counting[@]}" -o paused.prowl --paused -- "${plain[@]}")
    local logging=("${counting[@]}" -o calls.prowl -- "${plain[@]}")
    local theirs=(uftrace record --no-libcall -P ".${2:+@${2#*=}}" --force -d uftrace.data "${plain[@]}")

    race plain paused logging theirs
    "$prowl" record --rate 4000 -o sampled.prowl -- "${plain[@]}" >/dev/null 2>&1

    # uftrace writes 32 bytes for each call.
    local ours_each theirs_each
    ours_each=$(ratio "$(awk "BEGIN { print (${best[logging]} - ${best[plain]}) * 1e9 }")" "$(ask calls calls.prowl)" 0)
    theirs_each=$(ratio "$(awk "BEGIN { print (${best[theirs]} - ${best[plain]}) * 32e9 }")" \
        "$(du -cb uftrace.data/[0-9]*.dat | tail -1 | cut -f1)" 0)
    rm -r uftrace.data*
    row "calls: $1, paused / plain" "$(ratio "${best[paused]}" "${best[plain]}")" "<= 2.5" \
        "${best[paused]} s, ${best[plain]} s; logging ${best[logging]} s"
    row "calls: $1, added for each call / uftrace" "$(ratio "$ours_each" "$theirs_each")" "<= 0.25" \
        "$ours_each ns, $theirs_each ns"
    row "calls: $1, % of self time misplaced" "$(ask misplaced calls.prowl sampled.prowl)" "<= 15" \
        "$("$prowl" report calls.prowl --view summary | sed -n 's/^ *functions *//p')"
}

g++ -O2 "$here/words.cpp" -o words-cpp
rustc -O "$here/words.rs" -o words-rust
compare sqlite3 --only=libsqlite3 /usr/bin/sqlite3 :memory: ".read $programs/queries.sql"
compare lua "" /usr/bin/lua5.4 "$programs/strings.lua"
compare C++ "" ./words-cpp
compare Rust "" ./words-rust

# Callgrind sees every call, and a few jumps into cold code besides.
valgrind -q --tool=callgrind --callgrind-out-file=truth.callgrind ./words-cpp >/dev/null
"$prowl" record -q --mode calls -o calls.prowl -- ./words-cpp >/dev/null
row "calls: C++, % of Callgrind's count" \
    "$(ratio "$(ask calls calls.prowl words-cpp)00" "$(ask calls truth.callgrind words-cpp)")" ">= 99.9"

gcc -O2 "$programs/tiny.c" -o tiny
"$prowl" record --mode calls -o calls.prowl -- ./tiny >/dev/null 2>&1
row "calls: % for ten million 20 ns calls" \
    "$("$prowl" report calls.prowl --format csv 2>/dev/null |
        awk -F, '{ total[$1] = $4 } END { printf "%.0f", 100 * total["many"] / total["main"] }')" "within 8" \
    "in truth $(./tiny)"
