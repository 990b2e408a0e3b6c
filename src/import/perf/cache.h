/* Finds the files that perf saw: where they were, or in the cache that it keeps by build id. */
#ifndef PROWL_IMPORT_PERF_CACHE_H
#define PROWL_IMPORT_PERF_CACHE_H

#include "import/perf/file.h"
#include "symbols/modules.h"

/* Before its first use. A file that has changed since is left closed. */
void cache_open_file(Modules *modules, CodeModule *module, uint64_t inode);
void cache_open_kernel(PerfFile *file, CodeModule *kernel);

#endif
