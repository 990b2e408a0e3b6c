/* The two kinds of line that `perf script` prints. Nearly every field of either is optional. */
#ifndef PROWL_IMPORT_PERF_SYNTAX_H
#define PROWL_IMPORT_PERF_SYNTAX_H

#include "util/text.h"

/* comm pid/tid [cpu] time: period event: rest */
typedef struct {
    Slice task; /* comm and the ids together */
    Slice comm, event, rest;
    int64_t pid, tid; /* negative where unknown */
    int64_t time;     /* or TIME_NONE */
    int64_t period;   /* or negative */
} PerfHeading;

/* address symbol+offset (module) */
typedef struct {
    uint64_t address;
    Slice symbol, module;
    bool inlined;
} PerfFrame;

/* Needs a time or an event, without which a heading cannot be told from other text. */
bool parse_perf_heading(Slice line, PerfHeading *heading);

/* For files that have no such headings. Takes much else for one, too. */
bool parse_bare_perf_heading(Slice line, PerfHeading *heading);

/* One with no fields at all. */
PerfHeading blank_heading(void);

/* The frame on a heading's line, known by its address's width; empty if there is none. */
Slice find_perf_frame(Slice text);

/* `text` without what -F can add after a frame: the instruction, registers, branches and so on. */
Slice without_trailing_fields(Slice text);

/* Whether it holds only such fields, as a line after a call chain does, or source code. */
bool is_trailing_line(Slice line);

/* Whether it is only a physical address and sizes of pages, which can follow a call chain too. */
bool is_address_line(Slice line);

/* The event that a hybrid processor counts on each kind of core: `cpu_core/cycles/P` is `cycles:P`.
 * False for any other. */
bool find_common_event(Slice event, Text *common);

bool parse_perf_frame(Slice line, PerfFrame *frame);

#endif
