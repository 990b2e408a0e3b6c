/* The code that recorded processes run. Processes that map the same file share its module. */
#ifndef PROWL_SYMBOLS_MODULES_H
#define PROWL_SYMBOLS_MODULES_H

#include <sys/types.h>

#include "record/journal.h"
#include "symbols/frame_rules.h"
#include "symbols/table.h"
#include "util/dictionary.h"

typedef enum { CODE_FILE, CODE_KERNEL, CODE_JIT } CodeKind;

typedef struct {
    CodeKind kind;
    char *path;      /* for CODE_JIT, of the perf map */
    Slice build_id;  /* of what was mapped; empty if that is not known */
    pid_t pid;       /* the first process that mapped it */
    bool is_program; /* the main executable */
    Language language;
    Owner owner;

    bool opened;
    ElfFile *file;
    FrameRules rules;
    SymbolTable symbols; /* unless it is a file */
    uint64_t map_bytes_read;

    LogId id;
    Map sites; /* belongs to stacks.c */
} CodeModule;

/* `module` is NULL where nothing is mapped. In a file, the address is as it was linked. */
typedef struct {
    CodeModule *module;
    uint64_t address;
} Location;

/* Innermost first. Each lies within its instruction, so a caller's is not the return address. */
typedef ARRAY(Location) Trace;

/* All zeros but for the journal is empty. */
typedef struct {
    Journal *journal;
    ARRAY(CodeModule *) all;
    Dictionary by_identity;
    CodeModule *kernel;
    size_t missing;
} Modules;

typedef struct {
    Slice path, build_id;
    uint64_t inode; /* tells files apart where the build id is missing */
    pid_t pid;
    bool is_program;
} MappedFile;

void modules_free(Modules *modules);

CodeModule *modules_file(Modules *modules, MappedFile file);
CodeModule *modules_kernel(Modules *modules);

/* A new one each time, for the code that one process generates. */
CodeModule *modules_jit(Modules *modules, pid_t pid, bool is_mono);

/* Opens it at the first call. NULL, after one warning, if the file has gone or has changed. */
ElfFile *module_file(Modules *modules, CodeModule *module);

/* Replaces `places`, which is left empty for an address that has no name. */
void module_places(Modules *modules, Location location, Places *places);

bool is_mono_runtime(Slice path);

#endif
