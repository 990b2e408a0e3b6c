// Every count here is known. The argument picks how the program ends.
using System;
using System.Runtime.CompilerServices;
using System.Threading;

class Item { public Item Next; }
class Scrap { public long A, B; }
static class Keeper { public static Item Chain; }

static class Work {
    const MethodImplOptions Keep = MethodImplOptions.NoInlining;
    static readonly object gate = new object();

    [MethodImpl(Keep)] static int Fib(int n) { return n < 2 ? n : Fib(n - 1) + Fib(n - 2); }
    [MethodImpl(Keep)] static void Long() { Thread.Sleep(200); }
    [MethodImpl(Keep)] static void Short() { Thread.Sleep(20); }
    [MethodImpl(Keep)] static object Discard() { return new Scrap(); }
    [MethodImpl(Keep)] static void Hoard() { Keeper.Chain = new Item { Next = Keeper.Chain }; }
    [MethodImpl(Keep)] static void Misparse() { try { int.Parse("x"); } catch (FormatException) { } }
    [MethodImpl(Keep)] static void Wait() { lock (gate) Discard(); }

    [MethodImpl(Keep)] static long Spin() {
        long x = 1;
        for (int i = 0; i < 200000000; i++) x = x * 31 + i;
        return x;
    }

    static void Contend() {
        var waiter = new Thread(Wait) { Name = "waiter" };
        lock (gate) {
            waiter.Start();
            while ((waiter.ThreadState & ThreadState.WaitSleepJoin) == 0) Thread.Yield();
        }
        waiter.Join();
    }

    static void Main(string[] args) {
        Fib(12);
        Long();
        Short();
        for (int i = 0; i < 3; i++) Misparse();
        Contend();
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 500; i++) { Hoard(); Discard(); }
            GC.Collect();
        }
        if (args[0] == "spin") Spin();
        if (args[0] == "exit") Environment.Exit(0);
        if (args[0] == "hang") for (;;) Short();
    }
}
