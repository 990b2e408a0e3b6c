// Leaks 100 objects a round in each of four ways, and holds 100 more only weakly.
// Each of the three rounds ends with a full collection.
using System;
using System.Collections.Generic;
using System.Threading;

class Listed { }
class Subscriber { public void OnChanged() { } }
class Cached { }
class Stranded { }
class Forgotten { }

static class Registry { public static List<Listed> Open = new List<Listed>(); }
static class Bus { public static event Action Changed; public static void Publish() { Changed(); } }
class Cache { public Dictionary<int, Cached> ByKey = new Dictionary<int, Cached>(); }
static class Services { public static Cache Cache = new Cache(); }
static class Watch { public static List<WeakReference> Seen = new List<WeakReference>(); }

static class Program {
    const int Count = 100;
    static readonly AutoResetEvent filled = new AutoResetEvent(false);

    static void Subscribe() {
        Bus.Changed += new Subscriber().OnChanged;
    }

    static void Block() {
        var work = new List<Stranded>();
        for (int i = 0; i < Count; i++)
            work.Add(new Stranded());
        filled.Set();
        Thread.Sleep(Timeout.Infinite);
        GC.KeepAlive(work);
    }

    static void Leak() {
        for (int i = 0; i < Count; i++) {
            Registry.Open.Add(new Listed());
            Subscribe();
            Services.Cache.ByKey[Services.Cache.ByKey.Count] = new Cached();
            Watch.Seen.Add(new WeakReference(new Forgotten()));
        }
    }

    static void Main() {
        for (int round = 0; round < 3; round++) {
            // A thread that has ended leaves no stale pointers for a conservative scan to find.
            var leaker = new Thread(Leak);
            leaker.Start();
            leaker.Join();
            new Thread(Block) { Name = "Blocked", IsBackground = true }.Start();
            filled.WaitOne();
            GC.Collect();
        }
    }
}
