#include "dotnet/names/roles.h"

#include "dotnet/names/spelling.h"

/* clang-format off */
static const char *const threading_waits[] = {
    "Thread.Sleep", "Thread.Join", "Thread.UninterruptibleSleep", "WaitHandle.Wait",
    "WaitHandle.SignalAndWait", "Monitor.Wait", "Monitor.ObjWait", "Monitor.Enter_Slowpath",
    "Monitor.TryEnter_Slowpath", "LowLevelLifoSemaphore.Wait", "LowLevelMonitor.Wait",
    "ManualResetEventSlim.Wait", "SemaphoreSlim.Wait", "PortableThreadPool.IOCompletionPoller.Poll",
    "PortableThreadPool.GateThread.GateThreadStart", "PortableThreadPool.WaitThread.WaitThreadStart",
    NULL,
};

/* Where a call into the system is inlined, its caller is the leaf. */
static const char *const other_waits[] = {
    "Interop.Sys.Read(", "Interop.Sys.Read.", "Interop.Sys.ReadStdin", "Interop.Sys.Poll",
    "Interop.Sys.Select", "Interop.Sys.Accept", "Interop.Sys.Receive", "Interop.Sys.Connect",
    "Interop.Sys.Wait", "Interop.Sys.LowLevelMonitor_Wait", "Interop.Sys.LowLevelMonitor_TimedWait",
    "Interop.Sys.GetHostEntryForName", "Interop.Kernel32.ReadFile", "Interop.Kernel32.ReadConsole",
    "Interop.Kernel32.GetQueuedCompletionStatus", "Interop.Kernel32.WaitFor",
    "Interop.Kernel32.Sleep", "System.Net.Sockets.SocketAsyncEngine.EventLoop",
    "System.ConsolePal.Read", "System.ConsolePal.UnixConsoleStream.Read",
    "System.IO.StdInReader.Read", "System.GC.WaitForPendingFinalizers", NULL,
};

/* A program that brings its own runtime has these beside its own assemblies. */
static const char *const framework[] = {
    "System.", "Microsoft.AspNetCore.", "Microsoft.Extensions.", "Microsoft.Win32.",
    "Microsoft.CSharp.", "Microsoft.VisualBasic.", "Microsoft.Net.Http.", "FSharp.Core.",
    "Interop.", "Anonymously Hosted DynamicMethods", NULL,
};

static const char *const stubs[] = { "IL_STUB_", "ILStubClass.", "InvokeStub_", NULL };
/* clang-format on */

static bool starts_with_any(Slice text, const char *const *prefixes)
{
    while (*prefixes && !slice_starts(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

MethodRole role_of_method(Slice name)
{
    if (starts_with_any(name, other_waits))
        return METHOD_WAITS;
    if (slice_starts(name, "System.Runtime.EH."))
        return METHOD_THROWS;
    if (slice_starts(name, "System.Runtime.CompilerServices.") &&
        slice_contains(name, "MethodBuilder") && slice_contains(name, ".Start("))
        return METHOD_STARTS_ASYNC;
    if (!take_prefix(&name, "System.Threading."))
        return METHOD_PLAIN;
    if (slice_starts(name, "Tasks.Task.RunContinuations("))
        return METHOD_CONTINUES;
    return starts_with_any(name, threading_waits) ? METHOD_WAITS : METHOD_PLAIN;
}

Owner owner_of_method(Slice name, Slice module)
{
    if (starts_with_any(name, stubs))
        return OWNER_PLUMBING;
    /* A web service's handler is inlined into one, which is then all that shows of it. */
    if (slice_starts(name, COMPILED_EXPRESSION))
        return OWNER_USER;

    bool is_shared = slice_contains(module, "/shared/Microsoft.") ||
                     slice_contains(module, "\\shared\\Microsoft.");
    /* The framework's generic code is precompiled into the assembly that uses it. */
    return is_shared || starts_with_any(slice_basename(module), framework) ||
                   slice_starts(name, "System.") ||
                   (module.length == 0 && starts_with_any(name, framework))
               ? OWNER_SYSTEM
               : OWNER_USER;
}
