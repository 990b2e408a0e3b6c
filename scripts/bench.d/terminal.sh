# shellcheck shell=bash disable=SC2154
# What the screen costs on calls.mlpd: bytes to an 80x24 terminal, and the wait after a key.

rm -rf prowl
python3 -B "$root/scripts/bench.d/terminal.py" "$prowl" "$logs/calls.mlpd" | rows terminal
