# shellcheck shell=bash disable=SC2154
# What sampling costs Java, Node, Python and Go once they have started: the least time that each
# program measures for a piece of work, which is long enough to hold many samples.
cat >Steady.java <<'END'
public class Steady {
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    public static void main(String[] arguments) throws InterruptedException {
        fibonacci(38);
        Thread.sleep(3000);
        for (int i = 0; i < 25; i++) {
            long start = System.nanoTime();
            fibonacci(36);
            System.out.println((System.nanoTime() - start) / 1e6);
        }
    }
}
END
cat >steady.js <<'END'
const fibonacci = n => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
for (let i = 0; i < 25; i++) {
    const start = performance.now();
    fibonacci(34);
    console.log(performance.now() - start);
}
END
cat >steady.py <<'END'
import time
def fibonacci(n): return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
time.sleep(0.5)
for _ in range(25):
    start = time.perf_counter()
    fibonacci(28)
    print((time.perf_counter() - start) * 1000)
END
cat >steady.go <<'END'
package main

import ("fmt"; "time")

func fibonacci(n int) int {
	if n < 2 { return n }
	return fibonacci(n-1) + fibonacci(n-2)
}

func main() {
	for i := 0; i < 25; i++ {
		start := time.Now()
		fibonacci(35)
		fmt.Println(time.Since(start).Seconds() * 1000)
	}
}
END
java -m jdk.compiler/com.sun.tools.javac.Main Steady.java
go build -ldflags='-s -w' steady.go

# slowdown WHAT TARGET COMMAND...: under `wrapper`, against plain runs in between.
slowdown() {
    local plain wrapped round
    : >plain.times
    : >wrapped.times
    for ((round = 0; round < runs; round++)); do
        "${@:3}" >>plain.times
        { "${wrapper[@]}" "${@:3}" 2>/dev/null || true; } | grep '^[0-9]' >>wrapped.times
    done
    plain=$(LC_ALL=C sort -g plain.times | sed -n 1p)
    wrapped=$(LC_ALL=C sort -g wrapped.times | sed -n 1p)
    row "runtimes: $1 / plain" "$(ratio "$wrapped" "$plain")" "$2" \
        "$(ratio "$wrapped" 1) ms, $(ratio "$plain" 1) ms"
}

wrapper=("$prowl" record -q -o runtimes.prowl --)
slowdown "Java, sampled" "<= 1.05" java -cp . Steady
slowdown "Node, sampled" "<= 1.05" node steady.js
slowdown "Go, sampled" "<= 1.05" ./steady
slowdown "Python, sampled" "<= 1.05" /usr/bin/python3 steady.py
if peers=$("$root/scripts/conda" peers py-spy py-spy); then
    wrapper=("$peers/py-spy/bin/py-spy" record --rate 1000 --nonblocking -o spy.svg --)
    slowdown "Python, py-spy at 1 kHz" "" /usr/bin/python3 steady.py
fi
