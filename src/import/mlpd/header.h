/* The framing of a log: one header, then buffers that each decode on their own. */
#ifndef PROWL_IMPORT_MLPD_HEADER_H
#define PROWL_IMPORT_MLPD_HEADER_H

#include "model/builder.h"
#include "util/source.h"

#define MLPD_MAGIC "\x01ZPM"
#define MLPD_BUFFER_MAGIC "\x01LPM"

enum { MLPD_BUFFER_HEADER_BYTES = 48 };

/* The first data version with each trait. */
enum {
    SINCE_SUPPORTED = 4,
    SINCE_COUNTERS = 5,
    SINCE_SAMPLE_FRAMES = 6,
    SINCE_SAMPLE_THREADS = 11,
    SINCE_UNIFORM_EVENTS = 13, /* all have a time; small fields are bytes; no flags fields */
    SINCE_MONITOR_STATE = 14,
    SINCE_VTABLES = 15, /* and root ranges */
    SINCE_GENERATIONS = 16,
    NEWEST_VERSION = 17,
};

typedef struct {
    unsigned version;
    unsigned pointer_size;
    unsigned most_frames; /* where backtraces are cut; 0 if the log does not tell */
    bool wants_heapshots;
    uint32_t pid;
} LogHeader;

/* Also states the header's facts. */
bool mlpd_read_header(Source *in, Builder *out, LogHeader *header, Error *err);

#endif
