/* Finds the files that perf saw: where they were, in its cache by build id, or through --symbols.
 */
#ifndef PROWL_IMPORT_PERF_CACHE_H
#define PROWL_IMPORT_PERF_CACHE_H

#include "import/importer.h"
#include "import/perf/file.h"
#include "symbols/modules.h"

/* Before its first use. A file that has changed since is left closed. */
void cache_open_file(Modules *modules, CodeModule *module, uint64_t inode,
                     const ImportOptions *options);
void cache_open_kernel(PerfFile *file, CodeModule *kernel);

#endif
