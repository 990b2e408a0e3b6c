// Waits on a lock, a pipe and a sleep, and prints how many microseconds each took.
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

class Waiting {
    static readonly object gate = new object(), jobs = new object();
    static readonly int[] ends = new int[2];
    static volatile bool isHeld;

    [DllImport("libc")] static extern int pipe(int[] ends);
    [DllImport("libc")] static extern IntPtr read(int fd, byte[] bytes, IntPtr count);
    [DllImport("libc")] static extern IntPtr write(int fd, byte[] bytes, IntPtr count);

    static void HoldUp() {
        lock (gate) {
            isHeld = true;
            Thread.Sleep(400);
        }
        Thread.Sleep(400);
        write(ends[1], new byte[1], (IntPtr)1);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void BlockedJob(object unused) {
        new ManualResetEvent(false).WaitOne(300);
        GC.KeepAlive(unused);
    }

    static void AwaitJobs() {
        lock (jobs)
            Monitor.Wait(jobs);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void OnLock() {
        lock (gate)
            isHeld = false;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void OnPipe() {
        if (read(ends[0], new byte[1], (IntPtr)1) != (IntPtr)1)
            Environment.Exit(4);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void OnSleep() {
        Thread.Sleep(400);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Time(string name, Action wait) {
        var clock = Stopwatch.StartNew();
        wait();
        long took = clock.Elapsed.Ticks / 10;
        Console.WriteLine("{0} {1}", name, took);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Play() {
        new Thread(HoldUp) { Name = "holder" }.Start();
        ThreadPool.QueueUserWorkItem(BlockedJob);
        while (!isHeld)
            Thread.Yield();
        Time("OnLock", OnLock);
        Time("OnPipe", OnPipe);
        Time("OnSleep", OnSleep);
    }

    // Mono's perf map gets its lines only as later ones push them out of a buffer.
    static void Rehearse() {
        var output = Console.Out;
        Console.SetOut(System.IO.TextWriter.Null);
        Play();
        Console.SetOut(output);
        System.Text.RegularExpressions.Regex.IsMatch("pushed", "(p|u)+sh.*d");
    }

    static void Main(string[] arguments) {
        pipe(ends);
        for (int i = 0; i < 3; i++)
            new Thread(AwaitJobs) { IsBackground = true }.Start();
        if (arguments.Length > 0) {
            Rehearse();
            Console.WriteLine("ready");
            Console.ReadLine();
        }
        Play();
    }
}
