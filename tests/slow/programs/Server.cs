// Serves 300 requests, of which one rebuilds a cache, and prints the nanoseconds that each took.
// With an argument it goes on, round after round, until its input ends.
using System;
using System.Diagnostics;
using System.Threading;

namespace Shop {
    static class Requests {
        static volatile bool goesOn;

        static void FetchRow() { Thread.Sleep(10); }

        static void RebuildCache() {
            for (int row = 0; row < 40; row++)
                FetchRow();
        }

        static void LookUp(bool stale) {
            if (stale)
                RebuildCache();
        }

        static void Parse(int microseconds) {
            for (long end = Stopwatch.GetTimestamp() + microseconds * 10; Stopwatch.GetTimestamp() < end;)
                continue;
        }

        static void Handle(int number) {
            Parse(200 + number * 37 % 300 * 5);
            LookUp(number == 170);
        }

        static void Main(string[] args) {
            var times = new long[300];

            goesOn = args.Length > 0;
            if (goesOn)
                new Thread(() => { Console.In.ReadToEnd(); goesOn = false; }).Start();
            do {
                for (int number = 0; number < times.Length; number++) {
                    long start = Stopwatch.GetTimestamp();

                    Handle(number);
                    times[number] = (Stopwatch.GetTimestamp() - start) * 100;
                }
            } while (goesOn);
            Console.WriteLine(string.Join("\n", times));
        }
    }
}
