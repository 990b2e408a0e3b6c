/* The processes and threads of a recording, as its records have left them so far. */
#ifndef PROWL_IMPORT_PERF_MACHINE_H
#define PROWL_IMPORT_PERF_MACHINE_H

#include "import/perf/binaries.h"
#include "symbols/address_space.h"

typedef struct {
    StringId name;
    ThreadId thread;    /* 0 until it is sampled under this name */
    AddressSpace space; /* of a process's first thread */
} PerfTask;

/* Set the binaries' `file` and zero the rest. */
typedef struct {
    Binaries binaries;
    Map task_numbers; /* from 1, by id */
    ARRAY(PerfTask) tasks;
    size_t mappings;
} Machine;

void machine_free(Machine *machine);
size_t machine_bytes(const Machine *machine);

/* Any record but a sample. */
void machine_take(Machine *machine, OpenRecord record);

ThreadId machine_thread(Machine *machine, uint32_t pid, uint32_t tid);

/* It holds until the next call. */
const AddressSpace *machine_space(Machine *machine, uint32_t pid);

#endif
