// Four threads call, allocate and throw until the input ends.
using System;
using System.Threading;

static class Busy {
    static volatile bool done;

    static int Fib(int n) { return n < 2 ? n : Fib(n - 1) + Fib(n - 2); }

    static void Work() {
        for (int round = 0; !done; round++) {
            try {
                if (Fib(12).ToString() != "144") Environment.Exit(1);
                if (round % 64 == 0) throw new FormatException();
            } catch (FormatException) {
                Thread.Yield();
            }
        }
    }

    static void Main() {
        var threads = new Thread[4];
        for (int i = 0; i < threads.Length; i++)
            (threads[i] = new Thread(Work) { Name = "worker " + i }).Start();
        Console.WriteLine("ready");
        Console.In.ReadToEnd();
        done = true;
        foreach (var thread in threads) thread.Join();
        Console.WriteLine("done");
    }
}
