/* Every format that prowl reads. */
#ifndef PROWL_IMPORT_FORMATS_H
#define PROWL_IMPORT_FORMATS_H

#include "import/importer.h"

/* The cure that ends a warning of a cut or damaged file. */
#define COPY_AGAIN "; if this is a copy, make it again"

extern const Importer prowl_importer, mlpd_importer, mprof_importer, mono_report_importer,
    nettrace_importer, gcdump_importer, jfr_importer, perf_data_importer, gmon_importer,
    pstats_importer, pprof_importer, speedscope_importer, cpuprofile_importer, chrome_importer,
    callgrind_importer, gprof_importer, opreport_importer, visual_studio_importer,
    perf_script_importer, cycles_importer, folded_importer, dtrace_importer, bpftrace_importer,
    shark_importer, massif_importer, heaptrack_importer, gperftools_cpu_importer,
    gperftools_heap_importer, jemalloc_importer;

/* For a file that no reader wants: what it seems to be, and how to convert it. */
const char *describe_foreign_file(Slice head);
bool has_foreign_signature(Slice head);

#endif
