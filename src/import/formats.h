/* Every format that prowl reads. */
#ifndef PROWL_IMPORT_FORMATS_H
#define PROWL_IMPORT_FORMATS_H

#include "import/importer.h"

/* The cure that ends a warning of a cut or damaged file. */
#define COPY_AGAIN "; if this is a copy, make it again"

/* Of equal matches, the earlier wins. */
#define IMPORTERS(ROW)            \
    ROW(prowl_importer)           \
    ROW(mlpd_importer)            \
    ROW(mprof_importer)           \
    ROW(nettrace_importer)        \
    ROW(gcdump_importer)          \
    ROW(jfr_importer)             \
    ROW(perf_data_importer)       \
    ROW(gmon_importer)            \
    ROW(pstats_importer)          \
    ROW(pprof_importer)           \
    ROW(speedscope_importer)      \
    ROW(cpuprofile_importer)      \
    ROW(chrome_importer)          \
    ROW(massif_importer)          \
    ROW(heaptrack_importer)       \
    ROW(gperftools_cpu_importer)  \
    ROW(gperftools_heap_importer) \
    ROW(jemalloc_importer)        \
    ROW(shark_importer)           \
    ROW(callgrind_importer)       \
    ROW(gprof_importer)           \
    ROW(opreport_importer)        \
    ROW(mono_report_importer)     \
    ROW(visual_studio_importer)   \
    ROW(perf_script_importer)     \
    ROW(cycles_importer)          \
    ROW(bpftrace_importer)        \
    ROW(dtrace_importer)          \
    ROW(folded_importer)

#define DECLARE_IMPORTER(name) extern const Importer name;
IMPORTERS(DECLARE_IMPORTER)

/* For a file that no reader wants: what it seems to be, and how to convert it. */
const char *describe_foreign_file(Slice head);
bool has_foreign_signature(Slice head);

#endif
