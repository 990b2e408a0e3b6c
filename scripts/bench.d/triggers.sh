# shellcheck shell=bash disable=SC2154
# What waiting for a trigger costs. SECONDS_ARMED=3600 makes it an hour.
armed=${SECONDS_ARMED:-20}

ticks_of() { awk '{ print $14 + $15 }' "/proc/$1/stat"; }
kilobytes_of() { awk '/^VmRSS/ { print $2 }' "/proc/$1/status"; }

# wait_armed OPTION...: sets `share` of a core, and the memory and log size at a quarter and at the end.
wait_armed() {
    "$prowl" record -q --when 'cpu>400%' "$@" -o armed.prowl -- /usr/bin/python3 -c '
import json, time
while True:
    json.loads(json.dumps(list(range(50000))))
    time.sleep(0.1)' 2>/dev/null &
    sleep "$((armed / 4))"
    local ticks
    ticks=$(ticks_of $!) memory=$(kilobytes_of $!) size=$(stat -c %s armed.prowl)
    sleep "$((armed - armed / 4))"
    share=$(ratio "$((($(ticks_of $!) - ticks) * 100))" "$(((armed - armed / 4) * $(getconf CLK_TCK)))")
    memory+=" to $(kilobytes_of $!) kB" size+=" to $(stat -c %s armed.prowl) bytes"
    kill $!
    wait $! || true
}

wait_armed
row "triggers: armed and waiting, % of a core" "$share" "<= 0.5"
wait_armed --lookback "$((armed < 40 ? armed / 4 : 10))"
row "triggers: the same with --lookback" "$share" "" "$memory; log $size"
