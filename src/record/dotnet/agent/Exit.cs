// Stops at prowl's gate when Main has returned. ProcessExit would be too late: no trace can start then.
using System;
using System.Runtime.InteropServices;
using System.Threading;

// The runtime looks for this class and method by name.
static class StartupHook
{
    [DllImport("libprowl-dotnet.so")]
    static extern void prowl_before_exit();

    // The runtime waits for this thread, and meanwhile reports the main one as dead.
    static void Watch(object main)
    {
        while (((Thread)main).IsAlive)
            Thread.Sleep(50);
        try {
            prowl_before_exit();
        } catch (DllNotFoundException) {
            // prowl has been removed since the program started.
        }
    }

    public static void Initialize()
    {
        new Thread(Watch) { Name = "prowl" }.Start(Thread.CurrentThread);
    }
}
