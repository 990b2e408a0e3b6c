# shellcheck shell=bash disable=SC2154
# A live view of a Mono server, left open for LIVE_SECONDS.

mcs -out:Server.exe "$root/scripts/bench.d/Server.cs"
python3 -B "$root/scripts/bench.d/live.py" "${LIVE_SECONDS:-30}" \
    "$prowl" run --mode "${LIVE_MODE:-calls,alloc}" -- Server.exe | rows "live view"
