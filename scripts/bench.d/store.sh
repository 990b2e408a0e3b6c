# shellcheck shell=bash disable=SC2154
# A Mono log saved as .prowl: its size, and how fast it opens.
"$prowl" export "$logs/calls.mlpd" --to prowl -o calls.prowl
saved=$(stat -c %s calls.prowl)
row "calls.mlpd saved as .prowl: times smaller" "$(ratio "$(stat -Lc %s "$logs/calls.mlpd")" "$saved" 0)" \
    ">= 50" "$(ratio "$saved" 1000000 1) MB"

measure mprof-report "$logs/calls.mlpd"
peer=$seconds
measure "$prowl" report calls.prowl
row "opening it, to mprof-report on the log" "$(ratio "$seconds" "$peer")" "<= 0.10" \
    "$seconds s and $megabytes MB; mprof-report $peer s"
