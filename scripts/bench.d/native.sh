# shellcheck shell=bash disable=SC2154
# What recording costs a native program, from prowl's start to its exit.
record=("$prowl" record -o native.prowl)

seq 3000000 | shuf --random-source=<(seq 9999999) >numbers
measure gzip -c numbers
plain=$seconds
measure "${record[@]}" --rate 1000 -- gzip -c numbers
row "native: gzip sampled at 1 kHz / plain" "$(ratio "$seconds" "$plain")" "<= 1.15" \
    "$seconds s, $plain s"

cat >round_trips.py <<'END'
import json
orders = [{"id": i, "name": f"order {i}", "lines": [i, i / 3, str(i)]} for i in range(20000)]
for _ in range(15):
    json.loads(json.dumps(orders))
END
python=(/usr/bin/python3 round_trips.py)
export PYTHONMALLOC=malloc
measure "${python[@]}"
plain=$seconds
measure heaptrack -o heaptrack "${python[@]}"
peer=$seconds
measure "${record[@]}" --mode alloc -- "${python[@]}"
row "native: python, every allocation / heaptrack" "$(ratio "$seconds" "$peer")" "<= 0.6" \
    "$(ratio "$seconds" "$plain") and $(ratio "$peer" "$plain") times plain"
measure "${record[@]}" --mode alloc --alloc-every 65536 -- "${python[@]}"
row "native: python, allocations sampled / plain" "$(ratio "$seconds" "$plain")" "<= 1.3" \
    "$seconds s, $plain s"

cat >calls.c <<'END'
__attribute__((noinline)) static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void)
{
    return fibonacci(33) == 0;
}
END
gcc -O2 -finstrument-functions calls.c -o calls
theirs=(uftrace record --no-libcall -d uftrace.data ./calls)
ours=("${record[@]}" --mode calls -- ./calls)
race theirs ours
row "native: 11 million calls / uftrace" "$(ratio "${best[ours]}" "${best[theirs]}")" "<= 0.25" \
    "${best[ours]} s, ${best[theirs]} s"
