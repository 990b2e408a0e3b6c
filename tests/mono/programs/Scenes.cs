// Usage: Scenes.exe METHOD   runs that method.
using System;
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

class Token { }
class Latch { }
class Refusal : Exception { }

static class Scenes {
    const MethodImplOptions Apart = MethodImplOptions.NoInlining;

    static void Main(string[] args) { typeof(Scenes).GetMethod(args[0]).Invoke(null, null); }

    [MethodImpl(Apart)] public static void Leaf() { }

    [MethodImpl(Apart)]
    public static long Spin(long rounds) {
        long sum = 0;
        for (long i = 0; i < rounds; i++) sum += i ^ (sum >> 3); // the hot line
        return sum;
    }

    static void Nap() { Thread.Sleep(20); }
    static void Doze() { Thread.Sleep(10); Thread.Sleep(30); }
    public static void Sleep() { Nap(); Doze(); }

    public static void Chatter() { for (int i = 0; i < 3000000; i++) Leaf(); }

    static void Thrower() { throw new Refusal(); }
    static void Middle() { try { Thrower(); } finally { Leaf(); } }
    static void After() { }
    public static void Throw() {
        for (int i = 0; i < 50; i++) {
            try { Middle(); } catch (Refusal) { }
            After();
        }
    }

    public static void Crash() { Leaf(); Thrower(); }
    public static void Exit() { Leaf(); Environment.Exit(7); }

    public static void Threads() {
        for (int i = 0; i < 300; i++) {
            var thread = new Thread(Leaf) { Name = i == 0 ? "the very first of the threads" : "other" };
            thread.Start();
            thread.Join();
        }
    }

    [MethodImpl(Apart)]
    static long Descend(int depth) { return 1 + (depth == 0 ? Spin(60000000) : Descend(depth - 1)); }
    public static void Deep() { Descend(2000); }

    public static void Generate() {
        for (int i = 0; i < 200; i++) {
            var method = new DynamicMethod("Made" + i, null, null, typeof(Scenes));
            var code = method.GetILGenerator();
            code.Emit(OpCodes.Call, typeof(Scenes).GetMethod("Leaf"));
            code.Emit(OpCodes.Ret);
            ((Action)method.CreateDelegate(typeof(Action)))();
            if (i % 50 == 0) { GC.Collect(); GC.WaitForPendingFinalizers(); }
        }
    }

    public static void Unload() {
        for (int i = 0; i < 6; i++) {
            var domain = AppDomain.CreateDomain("plugin");
            domain.ExecuteAssembly(i % 2 == 0 ? "Even.exe" : "Odd.exe");
            AppDomain.Unload(domain);
        }
    }

    public static void Spawn() {
        Leaf();
        Process.Start(new ProcessStartInfo("mono", "Scenes.exe Sleep") { UseShellExecute = false })
            .WaitForExit();
    }

    [DllImport("./libchurn.so")] static extern long churn(long rounds);
    public static void Native() { churn(100000000); }

    [DllImport("libc")] static extern int usleep(int microseconds);
    public static void Wait() {
        new Thread(() => Spin(long.MaxValue)) { IsBackground = true }.Start();
        var socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp);
        socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        socket.ReceiveTimeout = 400;
        try { socket.Receive(new byte[1]); } catch (SocketException) { Console.WriteLine("timed out"); }
        Console.WriteLine("usleep gave " + usleep(200000));
    }

    [DllImport("libc")] static extern int close(int descriptor);
    public static void CloseAll() {
        for (int descriptor = 3; descriptor < 1024; descriptor++) close(descriptor);
        Leaf();
    }

    public static void Linger() { Leaf(); Console.WriteLine(Process.GetCurrentProcess().Id); Console.ReadLine(); }

    [MethodImpl(Apart)] static object Make() { return new Token(); }
    [MethodImpl(Apart)] static object MakeToo() { return new Token(); }
    [MethodImpl(Apart)] static void Often() { Make(); }
    [MethodImpl(Apart)] static void Seldom() { Make(); }
    public static void Allocate() {
        for (int i = 0; i < 30000; i++) { Often(); Often(); Often(); Seldom(); MakeToo(); }
    }

    public static void Strand() {
        var holding = new CountdownEvent(4);
        for (int i = 0; i < holding.InitialCount; i++)
            new Thread(() => {
                var tokens = Array.ConvertAll(new int[25], unused => new Token());
                holding.Signal();
                Thread.Sleep(Timeout.Infinite);
                GC.KeepAlive(tokens);
            }) { IsBackground = true }.Start();
        holding.Wait();
    }

    static void Contend(object latch) { lock (latch) { } }
    public static void Lock() {
        var latch = new Latch();
        var thread = new Thread(Contend) { Name = "waiter" };
        lock (latch) {
            thread.Start(latch);
            while (thread.ThreadState != System.Threading.ThreadState.WaitSleepJoin) Thread.Sleep(1);
        }
        thread.Join();
    }

    [DllImport("mono-profiler-prowl")]
    static extern void prowl_request(string name, long nanoseconds, int status);
    public static void Events() {
        Throw();
        Lock();
        GC.Collect(0);
        GC.Collect();
        System.Reflection.Assembly.LoadFrom("Even.exe");
        prowl_request("GET /cart", 1000, 404);
    }

    public static void Crawl() {
        for (int i = 0; i < 6000; i++)
            prowl_request("GET /find?page=" + i, 1000, 200);
        for (int i = 0; i < 6000; i++)
            prowl_request("GET /item/" + i, 1000, 200);
        prowl_request("GET /find?page=1", 1000, 200);
    }
}
