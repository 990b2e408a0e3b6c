# Steps a program like phases.c through its turns. For bash to source.
set -e

# start COMMAND...: sets `pid`, and waits until the program is ready.
start() {
    mkfifo turns answers
    "$@" <turns >answers 2>messages &
    pid=$!
    trap 'kill -CONT $pid 2>/dev/null && kill $pid' EXIT
    exec 3>turns 4<answers
    read -r <&4
}

turn() { echo >&3 && read -r <&4; }

# await TEXT [COUNT]: until prowl has said so that often.
await() {
    for _ in {1..3000}; do
        (($(grep -c "$1" messages) >= ${2:-1})) && return
        sleep 0.01
    done
    echo "prowl never said '$1':" | cat - messages >&2
    return 1
}

finish() {
    echo >&3
    wait $pid
    trap - EXIT
    cat messages >&2
}

# Logs only the second of three phases.
three_phases() {
    start "$@"
    await paused
    turn
    kill -USR1 $pid
    await 'logging, period'
    turn
    kill -USR2 $pid
    await paused 2
    turn
    finish
}
