#include "model/system_code.h"

/* Word lists read best packed. */
/* clang-format off */
const char *const system_folders[] = {
    "/lib/*", "/lib32/*", "/lib64/*", "/usr/lib/*", "/usr/lib32/*", "/usr/lib64/*",
    "/usr/libexec/*", "/system/*", "/apex/*", "/System/Library/*", NULL,
};

const char *const system_modules[] = {
    "[kernel*", "[guest.kernel*", "[vdso*", "[vsyscall]", "[vectors]", "vmlinux*", "no-vmlinux",
    "kallsyms", "kernel", "*.ko", "*.ko.xz", "*.ko.gz", "*.ko.zst", "ld-linux*", "ld-2.*",
    "ld-musl*", "ld.so*", "libc.so*", "libc-2.*", "libm.so*", "libm-2.*", "libpthread*",
    "libdl.so*", "librt.so*", "libstdc++*", "libc++*", "libgcc_s*", "libsystem_*", "libdyld*",
    "dyld", "vgpreload_*", "mono", "mono-sgen*", "mono-boehm*", "libmonosgen*", "libcoreclr*",
    "libclrjit*", "dotnet", "java", "libjvm.*", "libjava.*", "libjli.*", "node", "nodejs",
    "libnode.*", "python", "python2*", "python3*", "libpython*", "php", "php7*", "php8*",
    "php-fpm*", "ntdll*", "ntoskrnl*", "kernel32*", "kernelbase*", "user32*", "ucrtbase*", "msvcr*",
    "msvcp*", "vcruntime*", "clr.dll", "clrjit*", "coreclr*", "mscor*", "netstandard*", "system.*",
    "microsoft.*", "?", NULL,
};

const char *const web_hosts[] = { "prowl-host.exe", "xsp4.exe", "xsp2.exe", NULL };

const char *const embedded_names[] = {
    "std::*", "__gnu_cxx::*", "__cxxabiv1::*", "operator new*", "operator delete*", "_start",
    "__libc_*", "mcount", "_mcount", "__mcount*", "__rust_*", "__rdl_*", "__rustc::*",
    "hashbrown::*", "__gthread_*", "(below main)", NULL,
};

const char *const rust_crates[] = {
    "core::*", "alloc::*", "std::*", "core..*", "alloc..*", "std..*", NULL,
};

const char *const starter_names[] = {
    "_start", "_dl_start_user", "__libc_start_*", "clone", "clone3", "__clone*", "__GI___clone*",
    "start_thread", "execute_native_thread_routine", "std::rt::lang_start*", "std::panic*",
    "std::thread::*", "std::sys::backtrace::*", "std::sys_common::backtrace::*", "*::thread_start",
    "*::call_once*", "core::ops::function::*", "<core::panic::*", "<std::thread::*",
    "std::__invoke*", "System.Threading.Thread.StartCallback*",
    "System.Threading.Thread.StartHelper.*", "System.Threading.ThreadPoolWorkQueue.Dispatch*",
    "System.Threading.PortableThreadPool.WorkerThread.WorkerThreadStart*", NULL,
};

const char *const bare_runtime_names[] = {
    "libcoreclr.so+0x*", "libhostfxr.so+0x*", "hostfxr_main*", NULL,
};

const char *const host_names[] = {
    "Microsoft.Extensions.Hosting.HostingAbstractionsHostExtensions.Run*",
    "Microsoft.Extensions.Hosting.HostingAbstractionsHostExtensions.WaitForShutdown*",
    "Microsoft.AspNetCore.Builder.WebApplication.Run*",
    "Microsoft.AspNetCore.Hosting.WebHostExtensions.Run*", "System.ServiceProcess.ServiceBase:Run*",
    NULL,
};

const char *const keyboard_names[] = {
    "System.Console.Read*", "System.Console:Read*", "getchar", NULL,
};

const char *const interrupt_names[] = {
    "asm_sysvec_*", "asm_common_interrupt", "apic_timer_interrupt", "reschedule_interrupt", NULL,
};

const char *const collector_names[] = {
    "(garbage collector)", "[garbage collector]", "Garbage Collection",
    "v8::internal::Heap::CollectGarbage*",
    "runtime.gcBgMarkWorker*", "runtime.gcAssistAlloc*", "runtime.bgsweep", "runtime._GC",
    "sgen_perform_collection*", "WKS::gc_heap::garbage_collect*", "SVR::gc_heap::garbage_collect*",
    "WKS::GCHeap::GarbageCollect*", "GangWorker::run*", "WorkerThread::run()", "gc_collect_main",
    "GC_try_to_collect_inner", "zend_gc_collect_cycles", NULL,
};

const char *const package_folders[] = {
    "*site-packages*", "*dist-packages*", "*/pkg/mod/*", NULL,
};

static const char *const native_sources[] = {
    "*.c", "*.h", "*.cc", "*.cpp", "*.cxx", "*.hpp", "*.tcc", "*.rs", "*.S", NULL,
};

static const char *const native_files[] = {
    "/usr/include/*", "*/include/c++/*", "*/glibc-*", "*/eglibc-*", "*/sysdeps/*", "/rustc/*",
    "*/rustlib/*", NULL,
};

static const char *const native_names[] = {
    "[unknown]", "0x00000000*", "start_thread", "clone", "clone3", "__clone*", "thread_start",
    "__GI_*", "_IO_*", "_dl_*", "_int_malloc", "_int_free", "_int_realloc", "__cxa_*", "_Unwind_*",
    "pthread_*", "__pthread_*", "__lll_*", "__mem*", "__str*", "__vfprintf*", "__ieee754_*",
    "malloc", "calloc", "realloc", "free", "cfree", "memchr", "memcmp", "memcpy", "memmove",
    "memset", "strchr", "strcmp", "strcpy", "strlen", "strncmp", "qsort", "printf", "fprintf",
    "sprintf", "snprintf", "vfprintf", "puts", "fgets", "fread", "fwrite", "mmap", "munmap",
    "epoll_wait", "nanosleep", "syscall", "[External Code]", NULL,
};

static const char *const kernel_names[] = {
    "entry_SYSCALL*", "do_syscall_64", "__x64_sys_*", "__arm64_sys_*", "asm_exc_*", "asm_sysvec_*",
    "ret_from_fork*", NULL,
};

static const char *const dotnet_sources[] = {
    "*.cs", "*.vb", "*.fs", NULL,
};

static const char *const dotnet_names[] = {
    "System.*", "Mono.*", "Microsoft.*", "Interop.*", "Interop:*", "Interop/*", "Interop+*",
    "object:*", "string:*", "bool:*", "char:*", "byte:*", "sbyte:*", "int16:*", "uint16:*", "int:*",
    "uint:*", "long:*", "ulong:*", "single:*", "double:*", "intptr:*", "uintptr:*", NULL,
};

static const char *const go_sources[] = {
    "*.go", NULL,
};

static const char *const go_files[] = {
    "/usr/local/go/src/*", "/usr/lib/go*", "$GOROOT/*", "*/libexec/src/*",
    "*/golang.org/toolchain@*", NULL,
};

static const char *const go_names[] = {
    "runtime.*", "runtime/*", "internal/*", "vendor/golang.org/*", "archive/*", "bufio.*",
    "bytes.*", "cmp.*", "compress/*", "container/*", "context.*", "crypto.*", "crypto/*",
    "database/sql*", "encoding/*", "errors.*", "flag.*", "fmt.*", "go/*", "hash/*", "html.*",
    "html/*", "image.*", "image/*", "io.*", "io/fs.*", "io/ioutil.*", "iter.*", "log.*", "log/*",
    "maps.*", "math.*", "math/*", "mime.*", "mime/*", "net.*", "net/http*", "net/netip.*",
    "net/rpc*", "net/textproto.*", "net/url.*", "os.*", "os/*", "path.*", "path/*", "reflect.*",
    "regexp.*", "regexp/*", "slices.*", "sort.*", "strconv.*", "strings.*", "sync.*", "sync/*",
    "syscall.*", "testing.*", "text/*", "time.*", "unicode.*", "unicode/*", "aeshashbody",
    "memeqbody", "cmpbody", "indexbytebody", "gcWriteBarrier*", "gogo", NULL,
};

static const char *const java_sources[] = {
    "*.java", "*.kt", "*.scala", NULL,
};

static const char *const java_names[] = {
    "java.*", "java/*", "Ljava/*", "javax.*", "javax/*", "Ljavax/*", "jdk.*", "jdk/*", "Ljdk/*",
    "sun.*", "sun/*", "Lsun/*", "com.sun.*", "com/sun/*", "kotlin.*", "kotlin/*", "scala.*",
    "scala/*", "Interpreter", "call_stub", "itable stub", "vtable stub", "StubRoutines*",
    "JavaMain", "JavaCalls::*", "JavaThread::*", "JVM_*", "jni_*", "Java_java_*", "Java_sun_*",
    "java_start*", "thread_entry*", "thread_native_entry*", NULL,
};

static const char *const javascript_sources[] = {
    "*.js", "*.mjs", "*.cjs", "*.jsx", "*.ts", "*.tsx", "node:*", NULL,
};

static const char *const javascript_files[] = {
    "node:*", "internal/*", "ext:*", "native *", "extensions::*", "bootstrap_node.js", "buffer.js",
    "events.js", "fs.js", "module.js", "net.js", "path.js", "timers.js", "util.js", "vm.js",
    "_stream_*", "_http_*", NULL,
};

static const char *const javascript_names[] = {
    "(program)", "(idle)", "(garbage collector)", "Garbage Collection", "v8::*", "node::*",
    "uv_run", "uv__*", "Builtins_*", "Builtin:*", "BytecodeHandler:*", "Stub:*", "* node:*", NULL,
};

static const char *const php_sources[] = {
    "*.php", "php:internal", NULL,
};

static const char *const php_files[] = {
    "php:internal", NULL,
};

static const char *const php_names[] = {
    "php::*", "zend_*", "ZEND_*", "execute_ex", NULL,
};

static const char *const python_sources[] = {
    "*.py", "*.pyx", "~", "<frozen *", NULL,
};

/* py-spy writes paths from the library's own folder. */
static const char *const python_files[] = {
    "~", "<frozen *", "*/lib/python2*", "*/lib/python3*", "*/lib64/python*", "*\\Lib\\*",
    "asyncio/*", "collections/*", "concurrent/futures/*", "encodings/*", "http/*", "importlib/*",
    "json/*", "logging/*", "multiprocessing/*", "re/*", "unittest/*", "urllib/*", "contextlib.py",
    "copy.py", "functools.py", "pathlib.py", "pickle.py", "queue.py", "random.py", "re.py",
    "runpy.py", "selectors.py", "socket.py", "socketserver.py", "ssl.py", "subprocess.py",
    "threading.py", NULL,
};

static const char *const python_names[] = {
    "<built-in *", "<method *", "builtins.*", "_thread.*", "_Py*", "Py_*", "PyEval_*", "PyObject_*",
    "PyRun_*", "pymain_*", NULL,
};
/* clang-format on */

const SystemCode system_code[LANGUAGE_KINDS] = {
    [LANGUAGE_NATIVE] = { native_sources, native_files, native_names },
    [LANGUAGE_KERNEL] = { NULL, NULL, kernel_names },
    [LANGUAGE_MONO] = { NULL, NULL, dotnet_names },
    [LANGUAGE_DOTNET] = { dotnet_sources, NULL, dotnet_names },
    [LANGUAGE_GO] = { go_sources, go_files, go_names },
    [LANGUAGE_JAVA] = { java_sources, NULL, java_names },
    [LANGUAGE_JAVASCRIPT] = { javascript_sources, javascript_files, javascript_names },
    [LANGUAGE_PHP] = { php_sources, php_files, php_names },
    [LANGUAGE_PYTHON] = { python_sources, python_files, python_names },
};

static bool matches(Slice text, const char *pattern)
{
    Slice core = slice_of(pattern);
    bool any_start = take_prefix(&core, "*"), any_end = slice_ends(core, "*");

    core.length -= any_end;
    if (core.length > text.length)
        return false;
    if (any_start && any_end)
        return memmem(text.data, text.length, core.data, core.length) != NULL;
    if (any_start)
        return slice_equal(slice_tail(text, text.length - core.length), core);
    return slice_equal(any_end ? slice_head(text, core.length) : text, core);
}

bool matches_any(Slice text, const char *const *patterns)
{
    for (; text.length && patterns && *patterns; patterns++)
        if ((**patterns == text.data[0] || **patterns == '*') && matches(text, *patterns))
            return true;
    return false;
}
