# shellcheck shell=bash disable=SC2154
# Reading perf.data, beside perf itself.
record=(perf record -q -N -e cpu-clock)

if ! "${record[@]}" --call-graph dwarf -F 1000 -o dwarf.data -- g++ -O2 -c "$root/scripts/bench.d/words.cpp"; then
    row "perf.data" skipped "" "perf may not record here"
    return
fi
ours=("$prowl" report dwarf.data)
script=(perf script --no-inline -i dwarf.data)
race ours script
row "perf.data: g++ with DWARF stacks / perf script --no-inline" \
    "$(ratio "${best[ours]}" "${best[script]}")" "<= 1" "${best[ours]} s, ${best[script]} s"
runs=1 measure perf report --stdio -i dwarf.data
row "perf.data: the same / perf report --stdio" "$(ratio "${best[ours]}" "$seconds" 4)" "<= 0.01" "$seconds s"

g++ -O1 -fno-inline -fno-omit-frame-pointer "$root/scripts/bench.d/words.cpp" -o words
# perf stops at that size, which is a million samples, however slow or busy the machine is.
"${record[@]}" -g -F 50000 -m 4M --max-size 125M -o many.data -- \
    timeout 300 sh -c 'while ./words; do :; done' >/dev/null 2>&1 || true
runs=1 measure perf report --stdio -i many.data
peer=$seconds peers_memory=$megabytes
measure "$prowl" report many.data
row "perf.data: frame pointers / perf report --stdio" "$(ratio "$seconds" "$peer")" "<= 0.2" \
    "$seconds s, $peer s; $(perf report --stats -i many.data | awk '/SAMPLE/ { print $3; exit }') samples"
row "perf.data: the same in memory" "$(ratio "$megabytes" "$peers_memory")" "<= 0.25" \
    "$megabytes MB, $peers_memory MB"
