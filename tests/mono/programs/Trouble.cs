// Its argument names a method.
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Threading;

class Item { }

static class Trouble
{
    static object kept;

    static int Descend(int depth) { return Descend(depth + 1) + 1; }
    static int Build(int depth) { kept = new Item(); return Build(depth + 1) + 1; }

    static void Survive(Func<int, int> recurse)
    {
        long a = Environment.ProcessorCount, b = a * 3, c = b * 5;
        try {
            recurse(0);
        } catch (StackOverflowException) {
            Console.WriteLine(c == a * 15 && b == a * 3 ? "caught" : "spoilt");
        }
    }

    public static void Overflow() { Survive(Descend); After(); }
    public static void OverflowAllocating() { Survive(Build); }
    [MethodImpl(MethodImplOptions.NoInlining)] static void After() { }

    [MethodImpl(MethodImplOptions.NoInlining)] static void Make() { kept = new Item(); }
    [MethodImpl(MethodImplOptions.NoInlining)] static void Hot() { Make(); }
    [MethodImpl(MethodImplOptions.NoInlining)] static void Rare() { Make(); }
    [MethodImpl(MethodImplOptions.NoInlining)] static void Tidy() { try { Hot(); } finally { Make(); } }

    public static void Callers()
    {
        for (int i = 1; i <= 300000; i++) {
            Hot();
            if (i % 3000 == 0)
                Rare();
            if (i % 1000 == 0)
                Tidy();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Request()
    {
        double x = 1;
        for (int i = 0; i < 300000; i++)
            x = x * 1.0000001 + 1e-9;
        kept = x;
    }

    // As many requests on threads of their own as on this one.
    public static void ShortThreads()
    {
        for (int i = 0; i < 800; i++) {
            var thread = new Thread(Request);
            thread.Start();
            thread.Join();
        }
        Repeat();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Repeat() { for (int i = 0; i < 800; i++) Request(); }

    public static void Hold()
    {
        kept = new Item[] { new Item(), new Item() };
        Console.WriteLine(Process.GetCurrentProcess().Id);
        Thread.Sleep(-1);
    }

    static void Main(string[] arguments) { typeof(Trouble).GetMethod(arguments[0]).Invoke(null, null); }
}
