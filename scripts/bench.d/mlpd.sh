# Stock Mono logs, beside mprof-report. SCALED names a folder of `scripts/make-logs DIR 10`.
# shellcheck shell=bash disable=SC2154

# compare LOG VIEW TARGET: leaves prowl's time in `seconds`.
compare() {
    local peer=(mprof-report "$logs/$1") report=("$prowl" report "$logs/$1" --view "$2")
    race peer report
    seconds=${best[report]}
    row "$1: the $2, to mprof-report's flat list" "$(ratio "$seconds" "${best[peer]}")" "<= $3" \
        "$seconds s, ${best[peer]} s"
    row "$1: peak memory, MB" "$megabytes" "<= 150"
}

compare calls.mlpd tree 0.4
ours=$seconds
runs=1 measure mprof-report --traces --maxframes=128 "$logs/calls.mlpd"
row "calls.mlpd: times as fast as mprof-report --traces" "$(ratio "$seconds" "$ours" 1)" ">= 10" \
    "$ours s, $seconds s"
compare calls.mlpd.gz tree 0.8
compare alloc.mlpd allocations 0.8

if [[ -n ${SCALED:-} ]]; then
    for log in calls.mlpd alloc.mlpd; do
        measure "$prowl" report "$logs/$log" --view tree
        small=$seconds
        measure "$prowl" report "$SCALED/$log" --view tree
        row "$log: time at scale 10, to scale 1" "$(ratio "$seconds" "$small" 1)" "<= 11" \
            "$(ratio "$(stat -c %s "$SCALED/$log")" "$(stat -c %s "$logs/$log")" 1) times the bytes, $megabytes MB"
    done
fi
