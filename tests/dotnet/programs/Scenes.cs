// Main plays the scenes that its arguments name.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Shop;

class Ticket { public long Seat; }
class Order { public byte[] Note = new byte[100]; }
class Visit { public long A, B, C, D; }
class SoldOut : Exception { }
static class Archive { public static readonly Dictionary<int, Order> Leaked = new(); }

static class Scenes
{
    static object sink;
    static long result;

    [DllImport("libc")]
    static extern int clock_gettime(int clock, long[] time);

    static long ThreadTime()
    {
        var time = new long[2];
        clock_gettime(3, time);
        return time[0] * 1_000_000_000 + time[1];
    }

    [MethodImpl(NoInlining)]
    static long Churn(long steps)
    {
        long x = 1;
        for (long i = 0; i < steps; i++) x = x * 6364136223846793005 + (x >> 7); // the hot line
        return x;
    }

    [MethodImpl(NoInlining)]
    static void Spin(int milliseconds)
    {
        for (long end = ThreadTime() + milliseconds * 1_000_000L; ThreadTime() < end;)
            result += Churn(500_000);
    }

    static void Say(string word)
    {
        Console.WriteLine(word);
        Console.ReadLine();
    }

    [MethodImpl(NoInlining)] static void First() { Spin(200); result++; }
    [MethodImpl(NoInlining)] static void Second() { Spin(400); result++; }
    [MethodImpl(NoInlining)] static void Third() { Spin(200); result++; }

    static void Phases()
    {
        First();
        Say("first");
        Second();
        Say("second");
        Third();
    }

    [MethodImpl(AggressiveInlining)]
    static long Mix(long x) => (((x * 6364136223846793005 + 1) * x + 3) * x + 5) * x + 7;

    [MethodImpl(AggressiveInlining)]
    static long Stir(long x) => Mix(Mix(Mix(Mix(Mix(Mix(Mix(Mix(x))))))));

    [MethodImpl(NoInlining | AggressiveOptimization)]
    static long Straight(long x) => Stir(Stir(Stir(x)));

    [MethodImpl(NoInlining | AggressiveOptimization)]
    static long Looping(long x, int rounds)
    {
        for (int i = 0; i < rounds; i++) x = Stir(Straight(x));
        return x;
    }

    // Each step waits for the last, so Straight takes three quarters of the time.
    static void NoLoop()
    {
        for (long end = ThreadTime() + 1_500_000_000; ThreadTime() < end;)
            result += Looping(result, 10_000);
    }

    // Is optimised while its only call runs.
    [MethodImpl(NoInlining)]
    static void LongLoop()
    {
        long x = 1;
        for (long i = 0; i < 200_000_000; i++) x = x * 6364136223846793005 + (x >> 7);
        result = x;
    }

    static async Task Inner()
    {
        Spin(100);
        await Task.Delay(1);
        Spin(100);
    }

    static async Task BuildReport()
    {
        await Inner();
        Spin(100);
    }

    static IEnumerable<int> Rows()
    {
        Spin(100);
        yield return 1;
    }

    static void Sugar()
    {
        [MethodImpl(NoInlining)] void Local(int time) { Spin(time); result++; }
        Action lambda = () => { Spin(100); result++; };

        BuildReport().Wait();
        result += Rows().Count();
        Local(100);
        lambda();
    }

    static void Sorting()
    {
        var words = Enumerable.Range(0, 20_000).Select(i => (i * 7919 % 20_011).ToString()).ToArray();
        for (long end = ThreadTime() + 400_000_000; ThreadTime() < end;)
            Array.Sort((string[])words.Clone(), StringComparer.Ordinal);
    }

    [MethodImpl(NoInlining)] static void Keep(object made) => sink = made;
    [MethodImpl(NoInlining)] static void SellOnline() { for (int i = 0; i < 3000; i++) Keep(new Ticket()); }
    [MethodImpl(NoInlining)] static void SellAtDoor() { for (int i = 0; i < 1000; i++) Keep(new Ticket()); }

    // 192 MB of Ticket, three quarters of it under SellOnline.
    static void Allocate()
    {
        for (int i = 0; i < 2000; i++) {
            SellOnline();
            SellAtDoor();
        }
    }

    [MethodImpl(NoInlining)]
    static void Leak(int count)
    {
        for (int i = 0; i < count; i++) Archive.Leaked.Add(Archive.Leaked.Count, new Order());
    }

    static Visit[] Visits() => Enumerable.Range(0, 1_000_000).Select(_ => new Visit()).ToArray();

    [MethodImpl(NoInlining)]
    static void Linger()
    {
        sink = Visits();
        GC.Collect();
        sink = null;
    }

    // Each Ticket dies young, each Visit dies old, and each Order lives.
    static void Lives()
    {
        Leak(500_000);
        Linger();
        Allocate();
        GC.Collect();
    }

    [MethodImpl(NoInlining)]
    static void Reserve() => throw new SoldOut(); // the throw

    [MethodImpl(NoInlining)]
    static void Contend(object gate) { lock (gate) result++; }

    static void Events()
    {
        for (int i = 0; i < 7; i++)
            try { Reserve(); } catch (SoldOut) { }
        GC.Collect(0);
        GC.Collect();

        var gate = new object();
        var waiter = new Thread(() => Contend(gate)) { Name = "waiter" };
        lock (gate) {
            long before = Monitor.LockContentionCount;
            waiter.Start();
            while (Monitor.LockContentionCount == before && waiter.ThreadState == 0) Thread.Sleep(1);
            Thread.Sleep(100);
        }
        waiter.Join();
    }

    [MethodImpl(NoInlining)]
    static int Recurse(int depth) => depth == 0 ? Throw() : Recurse(depth - 1) + 1;

    static int Throw()
    {
        try { Reserve(); } catch (SoldOut) { }
        return 0;
    }

    static void Deep() => Recurse(150);

    // The runtime gives the second the address of the first, once that has been collected.
    [MethodImpl(NoInlining)]
    static void RunDynamic(string name)
    {
        var method = new DynamicMethod(name, null, null, typeof(Scenes));
        var code = method.GetILGenerator();
        code.Emit(OpCodes.Ldc_I4, 300);
        code.Emit(OpCodes.Call, typeof(Scenes).GetMethod("Spin", BindingFlags.NonPublic | BindingFlags.Static));
        code.Emit(OpCodes.Call, typeof(Thread).GetMethod("Yield"));
        code.Emit(OpCodes.Pop);
        code.Emit(OpCodes.Ret);
        method.CreateDelegate<Action>()();
    }

    static void Dynamic()
    {
        foreach (string name in new[] { "Early", "Late" }) {
            RunDynamic(name);
            for (int i = 0; i < 4; i++) {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }
    }

    // Too small to be given a frame pointer.
    [MethodImpl(NoInlining | AggressiveOptimization)]
    static long Slim(long x) => Straight(x) + 1;

    [MethodImpl(NoInlining)]
    static void Frameless()
    {
        for (long i = 0; i < 5_000_000; i++) result += Slim(i);
    }

    static void Child() => Process.Start(Environment.ProcessPath, [typeof(Scenes).Assembly.Location, "Second"]).WaitForExit();

    // Works and allocates until its input ends, and leaks so many orders for each line.
    static void Serve()
    {
        new Thread(Work) { IsBackground = true, Name = "worker" }.Start();
        Console.WriteLine($"ready {Environment.ProcessId}");
        for (string line; (line = Console.ReadLine()) != null;) {
            Leak(int.Parse(line));
            Console.WriteLine($"leaked {Archive.Leaked.Count}");
        }
        Console.WriteLine("done");
    }

    static void Work()
    {
        for (;; Thread.Sleep(5)) {
            Spin(5);
            SellOnline();
        }
    }

    static void Main(string[] scenes)
    {
        foreach (string scene in scenes) {
            switch (scene) {
            case "Phases": Phases(); break;
            case "Second": Second(); break;
            case "NoLoop": NoLoop(); break;
            case "LongLoop": LongLoop(); break;
            case "Sugar": Sugar(); break;
            case "Sorting": Sorting(); break;
            case "Allocate": Allocate(); break;
            case "Leak": Leak(3000); break;
            case "Lives": Lives(); break;
            case "Events": Events(); break;
            case "Dynamic": Dynamic(); break;
            case "Frameless": Frameless(); break;
            case "Deep": Deep(); break;
            case "Child": Child(); break;
            case "Serve": Serve(); break;
            case "Wait": Say($"waiting {Environment.ProcessId}"); break;
            case "Crash": Reserve(); break;
            default: throw new ArgumentException(scene);
            }
        }
    }
}
