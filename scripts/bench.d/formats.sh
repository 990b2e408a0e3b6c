# Other tools' text formats, beside the tools that people would otherwise use on them.

# Deep, varied stacks: Mono's C# compiler at work, repeated until there are 600 MB.
bench_perf_script() {
    if ! perf record -q -N -g -F 5000 -e cpu-clock -o perf.data -- sh -c 'echo $$ > pid; exec "$@"' - \
        mono --jitmap -O=-aot /usr/lib/mono/4.5/mcs.exe -target:library -out:shop.dll "$logs/large.cs" >/dev/null; then
        row "perf script text against wc -w" skipped "" "perf may not record here"
        return
    fi
    perf script -i perf.data >once.txt 2>/dev/null
    rm -f "/tmp/perf-$(<pid).map"
    local copies=$((600000000 / $(stat -c %s once.txt) + 1)) peer once
    for ((copy = 0; copy < copies; copy++)); do cat once.txt; done >perf.txt

    measure env LC_ALL=C wc -w perf.txt
    peer=$seconds
    measure "$prowl" report once.txt
    once=$megabytes
    measure "$prowl" report perf.txt
    row "600 MB of perf script text, time against wc -w" "$(ratio "$seconds" "$peer")" "<= 0.33" \
        "$seconds s against $peer s"
    row "  its memory against that for one copy of the stacks" "$(ratio "$megabytes" "$once")" "about 1" \
        "$megabytes MB against $once MB"
    rm perf.txt
}

# The C compiler's many functions, with every event and instruction address.
bench_callgrind() {
    local peer
    gcc -E "$root/tests/import/programs/orders.c" -o orders.i
    valgrind -q --tool=callgrind --dump-instr=yes --cache-sim=yes --callgrind-out-file=callgrind.out \
        "$(gcc -print-prog-name=cc1)" -quiet -O2 -fpreprocessed orders.i -o orders.s 2>/dev/null

    measure callgrind_annotate --auto=no callgrind.out
    peer=$seconds
    measure "$prowl" report callgrind.out
    row "Callgrind file, speed against callgrind_annotate" "$(ratio "$peer" "$seconds" 1)" ">= 10" \
        "$seconds s against $peer s"
}

# Millions of allocations from many deep stacks: Python parsing its own library.
bench_heaptrack() {
    echo 'import ast, glob, os
for path in sorted(glob.glob(os.path.dirname(ast.__file__) + "/*.py"))[:60]:
    ast.parse(open(path, "rb").read())' >parse.py
    PYTHONMALLOC=malloc heaptrack -o parser /usr/bin/python3 parse.py >/dev/null 2>&1

    local peer=(heaptrack_print parser.zst) ours=("$prowl" report parser.zst)
    race peer ours
    row "heaptrack file, time against heaptrack_print" "$(ratio "${best[ours]}" "${best[peer]}")" "<= 0.5" \
        "${best[ours]} s against ${best[peer]} s"
}

bench_perf_script
bench_callgrind
bench_heaptrack
