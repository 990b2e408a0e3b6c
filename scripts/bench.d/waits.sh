# shellcheck shell=bash disable=SC2154
# What recording waits costs the program, and prowl itself.
record=("$prowl" record -o waits.prowl --)

cat >serve_and_ask <<'END'
#!/bin/bash
# Starts the server under its arguments, and prints how many seconds the requests took.
"$@" redis-server --port 0 --unixsocket redis.sock --save '' >/dev/null 2>&1 &
until redis-cli -s redis.sock ping >/dev/null 2>&1; do sleep 0.05; done
/usr/bin/time -f %e redis-benchmark -s redis.sock -n 200000 -t set,get -q 2>&1 >/dev/null
redis-cli -s redis.sock shutdown nosave
wait
END
for ((run = 0; run < runs; run++)); do
    bash serve_and_ask >>redis.plain
    bash serve_and_ask "${record[@]}" >>redis.recorded
done
plain=$(LC_ALL=C sort -g redis.plain | head -1)
recorded=$(LC_ALL=C sort -g redis.recorded | head -1)
row "waits: redis-server under redis-benchmark / plain" "$(ratio "$recorded" "$plain")" "<= 1.05" \
    "$recorded s, $plain s"

cat >threads.c <<'END'
#include <pthread.h>
#include <unistd.h>

static int there[2], back[2];

static void *echo(void *unused)
{
    for (char byte; read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1;)
        continue;
    return unused;
}

/* With an argument, 300 threads wait for five seconds. Without, two wake each other. */
int main(int argc, char **argv)
{
    pthread_t thread;
    char byte = 0;

    if (pipe(there) != 0 || pipe(back) != 0)
        return 1;
    for (int i = 0; i < (argc > 1 ? 300 : 1); i++)
        pthread_create(&thread, NULL, echo, argv);
    if (argc > 1)
        return (int)sleep(5);
    for (int i = 0; i < 300000; i++)
        if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1)
            return 1;
    return 0;
}
END
gcc -O2 -pthread threads.c -o threads
# Left to itself, the scheduler puts them together or apart by chance, which matters far more.
for cpus in 0 0,1; do
    # shellcheck disable=SC2034
    alone=(taskset -c "$cpus" ./threads) watched=("${record[@]}" taskset -c "$cpus" ./threads)
    race alone watched
    row "waits: two threads that wake each other, on $cpus / plain" \
        "$(ratio "${best[watched]}" "${best[alone]}")" "<= 1.25" "${best[watched]} s, ${best[alone]} s"
done

# The nanoseconds that a process's threads have run.
cpu_time() { awk '{ sum += $1 } END { printf "%.0f", sum }' /proc/"$1"/task/*/schedstat; }

"${record[@]}" ./threads idle 2>/dev/null &
sleep 1.5
before=$(cpu_time $!)
sleep 3
row "waits: prowl's share of a core, 300 idle threads" \
    "$(ratio $(($(cpu_time $!) - before)) 30000000 1) %" "<= 3 %"
wait
