// Keeps some objects and drops others. It waits for a line of input after each half.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;

// Padded to a size that the old generation has no slot for.
class Padded { public long A = 0, B = 0, C = 0, D = 0, E = 0, F = 0, G = 0; }
class Early : Padded { }
class Late : Padded { }
class Fleeting { }
class Retired { }
class Cached { }
class Cargo { }
class Crate { public Cargo Contents { get; set; } }
class Barrel : Crate { public object Bung = null; }

static class Keeper {
    static List<object> kept = new List<object>(), retiring = new List<object>();
    static List<WeakReference> cache = new List<WeakReference>();
    static Barrel barrel;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void MakeLate() { kept.Add(new Late()); }

    static void Fill() {
        barrel = new Barrel { Contents = new Cargo() };
        for (int i = 0; i < 500; i++) kept.Add(new Early());
        for (int i = 0; i < 50; i++) retiring.Add(new Retired());
        for (int i = 0; i < 900; i++) GC.KeepAlive(new Fleeting());
        for (int i = 0; i < 30; i++) cache.Add(new WeakReference(new Cached()));
        cache.Add(new WeakReference(barrel.Contents));
    }

    static void Change() {
        retiring.Clear();
        for (int i = 0; i < 70; i++) MakeLate();
    }

    [System.Runtime.InteropServices.DllImport("libc")] static extern int gettid();

    // Mono takes any word on a stack for a reference, so the work is done on stacks that end.
    static void Run(ThreadStart work) {
        int worker = 0;
        var thread = new Thread(() => { worker = gettid(); work(); });
        thread.Start();
        thread.Join();
        while (System.IO.Directory.Exists("/proc/self/task/" + worker)) Thread.Sleep(1);
        GC.Collect();
        Console.WriteLine(work.Method.Name);
        Console.ReadLine();
    }

    static void Main() { Run(Fill); Run(Change); }
}
