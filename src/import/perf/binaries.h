/* Finds the files that perf saw, here or in its cache, and names addresses in them. */
#ifndef PROWL_IMPORT_PERF_BINARIES_H
#define PROWL_IMPORT_PERF_BINARIES_H

#include "import/perf/file.h"
#include "symbols/modules.h"

/* Set `file` and zero the rest. */
typedef struct {
    PerfFile *file;
    Modules modules;
    uint64_t anchor_address, kernel_shift; /* where its _text lay: the kernel moves at each boot */
    ARRAY(Map) sites;                      /* for each module: an index into `frames`, by address */
    ARRAY(FrameId) frames;                 /* those of each address, and then 0 */
    Places places;
    int64_t
        time; /* of the sample being named, if that is on the clock of jitdumps; else INT64_MAX */
} Binaries;

void binaries_free(Binaries *binaries);

/* Before its first use. A file that has changed since is left closed, with a warning at the end. */
void binaries_open(Binaries *binaries, CodeModule *module, uint64_t inode);
void binaries_read_jitdump(Binaries *binaries, CodeModule *generated, const char *path);
void binaries_warn(const Binaries *binaries);

Location binaries_in_kernel(Binaries *binaries, uint64_t address);

/* Adds the function there, and those that are inlined in it. */
StackId binaries_extend(Binaries *binaries, StackId parent, Location location, bool is_sampled);

#endif
