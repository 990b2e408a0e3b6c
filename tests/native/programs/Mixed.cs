// Spends its time in a C library, and with `child` runs ./program too;
// or with another argument, in managed code until its input ends.
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

class Mixed
{
    static volatile bool done;

    [DllImport("./libone.so")]
    static extern void plugin_run();

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void CallNative()
    {
        for (int i = 0; i < 5; i++)
            plugin_run();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Busy()
    {
        // Mono writes its map in blocks, so more must be compiled for this method to appear.
        new System.Text.RegularExpressions.Regex("a+b").IsMatch("aab");
        Console.WriteLine("ready");
        while (!done) { }
    }

    static void Main(string[] arguments)
    {
        if (arguments.Length == 0 || arguments[0] == "child") {
            CallNative();
            if (arguments.Length > 0)
                Process.Start(new ProcessStartInfo("./program") { UseShellExecute = false })
                    .WaitForExit();
            return;
        }
        new Thread(() => { Console.ReadLine(); done = true; }).Start();
        Busy();
    }
}
