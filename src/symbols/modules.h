/* The code that processes run. Processes that map the same file share its module. */
#ifndef PROWL_SYMBOLS_MODULES_H
#define PROWL_SYMBOLS_MODULES_H

#include "symbols/frame_rules.h"
#include "symbols/go_table.h"
#include "symbols/perf_map.h"
#include "symbols/table.h"
#include "util/dictionary.h"
#include "util/terms.h"
#include "util/text.h"

typedef enum { CODE_FILE, CODE_KERNEL, CODE_GENERATED } CodeKind;

typedef struct {
    CodeKind kind;
    uint32_t number;     /* its index among the modules */
    char *path;          /* NULL for generated code */
    char *copy;          /* the path of the file that is open in its place, or NULL */
    char *root;          /* of the process that mapped it; empty for our own */
    Slice build_id;      /* of what was mapped; empty if that is not known */
    pid_t pid;           /* the first process that mapped it */
    bool is_program;     /* the main executable */
    bool is_precompiled; /* managed code */
    Language language;
    Owner owner;

    bool opened;
    ElfFile *file;
    GoTable go;
    FrameRules rules;
    SymbolTable kernel_symbols;
    GeneratedCode generated;
    PerfMap perf_map;
    const struct CodeNamer *namer; /* if set, it takes the place of those two */
} CodeModule;

/* `module` is NULL where nothing is mapped. In a file, the address is as it was linked. */
typedef struct {
    CodeModule *module;
    uint64_t address;
} Location;

/*
 * The address that the outermost frame there keeps: a sample's, to show its instruction, and any
 * that has no line yet, for a debug file to tell that later.
 */
static inline uint32_t kept_address(Location location, const Place *outermost, bool is_sampled)
{
    bool is_wanted = is_sampled || !outermost->file;

    return is_wanted && location.module && location.module->file && location.address <= UINT32_MAX
               ? (uint32_t)location.address
               : 0;
}

/* Innermost first. Each lies within its instruction, so a caller's is not the return address. */
typedef ARRAY(Location) Backtrace;

/* Stands for frames that are missing. */
#define GAP_IN_TRACE ((Location){ NULL, UINT64_MAX })

/* Replaces what `to` holds. */
void trace_copy(Backtrace *to, const Backtrace *from);

/* All zeros is empty. */
typedef struct {
    ARRAY(CodeModule *) all;
    Dictionary by_identity;
    CodeModule *kernel;
    Map generated_by_pid;          /* 1 + an index into `all` */
    ARRAY(CodeModule *) followed;  /* whose perf maps may yet grow */
    ARRAY(const char *) not_found; /* the paths of files that had gone or changed when needed */
    const struct Interpreter *interpreter;
} Modules;

typedef struct {
    Slice path, build_id;
    Slice root;     /* that the path starts from, after a chroot */
    uint64_t inode; /* tells files apart where the build id is missing */
    pid_t pid;
    bool is_program;
    Owner owner;
} MappedFile;

void modules_free(Modules *modules);

CodeModule *modules_file(Modules *modules, MappedFile file);
CodeModule *modules_kernel(Modules *modules);

/* All the code that this process generates. */
CodeModule *modules_generated(Modules *modules, pid_t pid);

/* One that is mapped nowhere, and whose addresses mean something to the namer alone. */
CodeModule *modules_interpreted(Modules *modules, const struct CodeNamer *namer);

/* That of the process's generated code, or NULL. */
const struct CodeNamer *modules_namer(const Modules *modules, pid_t pid);

/* For a process that has gone: whatever has its pid next is another. */
void modules_forget_process(Modules *modules, const CodeModule *generated);

/* Takes in what the perf maps have gained. Call it often, and before naming new samples. */
void modules_read_maps(Modules *modules);

/* Takes it over, and does not free an earlier one. NULL says that there is none to be had. */
void module_use_file(CodeModule *module, ElfFile *file);

/* Opens it at the first call. NULL if the file has gone or has changed. */
ElfFile *module_file(Modules *modules, CodeModule *module);

/* The generated code that was there at that time, or NULL if none is known yet. */
const CodeBody *module_body(Modules *modules, Location location, int64_t time);

/* Of the function there, if it lies in a file that is open; or NULL. */
const char *module_symbol(Location location);

/* For stripped code in a file that is open, such as gzip+0x4a20. Replaces `name`. */
void module_invent_name(Location location, Text *name);

/* In a file or the kernel. Replaces `places`, which is left empty for an address with no name. */
void module_places(Modules *modules, Location location, Places *places);

#endif
