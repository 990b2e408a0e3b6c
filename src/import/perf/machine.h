/* The processes and threads of a recording, as its records have left them so far. */
#ifndef PROWL_IMPORT_PERF_MACHINE_H
#define PROWL_IMPORT_PERF_MACHINE_H

#include "import/common/binaries.h"
#include "import/importer.h"
#include "import/perf/file.h"
#include "symbols/address_space.h"

typedef struct {
    StringId name;
    ThreadId thread;    /* 0 until it is sampled under this name */
    AddressSpace space; /* of a process's first thread */
} PerfTask;

/* Set `file`, `options` and the binaries' `out`, and zero the rest. */
typedef struct {
    PerfFile *file;
    const ImportOptions *options;
    Binaries binaries;
    uint64_t kernel_start; /* where its _text lay: the kernel moves at each boot */
    Map task_numbers;      /* from 1, by id */
    ARRAY(PerfTask) tasks;
} Machine;

void machine_free(Machine *machine);

/* Any record but a sample. */
void machine_take(Machine *machine, PerfRecord record);

ThreadId machine_thread(Machine *machine, uint32_t pid, uint32_t tid);

Location machine_in_kernel(Machine *machine, uint64_t address);

/* It holds until the next call. */
const AddressSpace *machine_space(Machine *machine, uint32_t pid);

#endif
