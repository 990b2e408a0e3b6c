# shellcheck shell=bash disable=SC2154
# A Mono log saved as .prowl: its size, and how fast it opens.
"$prowl" export "$logs/calls.mlpd" --to prowl -o calls.prowl
saved=$(stat -c %s calls.prowl)
row "calls.mlpd saved as .prowl: times smaller" "$(ratio "$(stat -Lc %s "$logs/calls.mlpd")" "$saved" 0)" \
    ">= 50" "$(ratio "$saved" 1000000 1) MB"

peer=(mprof-report "$logs/calls.mlpd")
ours=("$prowl" report calls.prowl)
race peer ours
row "opening it, to mprof-report on the log" "$(ratio "${best[ours]}" "${best[peer]}" 3)" "<= 0.10" \
    "${best[ours]} s and $megabytes MB; mprof-report ${best[peer]} s"
