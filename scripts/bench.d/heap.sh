# shellcheck shell=bash disable=SC2154
# Loading heap snapshots, with the dominators of the last one.
log=$logs/heap.mlpd
objects=$("$prowl" report "$log" --view snapshots --format json |
    grep -o '"objects": *[0-9]*' | tail -1 | tr -dc 0-9)

measure mprof-report --traces "$log"
theirs=$seconds
measure "$prowl" report "$log" --view heap
row "heap.mlpd with dominators, time / mprof-report --traces" "$(ratio "$seconds" "$theirs")" "<= 1" \
    "$seconds s against $theirs s"
row "heap.mlpd, peak bytes per object of the last snapshot" \
    "$(ratio $((megabytes * 1000000)) "$objects" 0)" "< 100" "$megabytes MB, $objects objects"
