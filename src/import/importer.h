/* What a reader of one format is, and what it is told. */
#ifndef PROWL_IMPORT_IMPORTER_H
#define PROWL_IMPORT_IMPORTER_H

#include "model/merge.h"
#include "util/source.h"

enum { MOST_SYMBOL_PLACES = 16 };

/* All zeros gives the defaults. */
typedef struct {
    size_t memory_limit;
    size_t span_budget;    /* how many single calls to keep */
    const char *elf;       /* the program, for files that hold only addresses */
    uint64_t clock_hz;     /* of a cycle trace */
    unsigned counter_bits; /* likewise */
    bool count_down;       /* likewise */
    bool costs_only;       /* nothing else will be looked at, nor when they arose */
    int64_t from, to;      /* a range of time to be looked at, unless `to` is 0 */
    const char *symbols[MOST_SYMBOL_PLACES]; /* for name_from_symbols; NULL after the last */
    Rigour rigour;                           /* what is asked of a baseline */
    Watcher watcher;                         /* may look at the profile as it fills */
    struct Shelf *shelf; /* for a reader that needs those files itself; import_into sets it */
} ImportOptions;

typedef enum { MATCH_NONE, MATCH_POSSIBLE, MATCH_LIKELY, MATCH_CERTAIN } Match;

enum { PROBE_BYTES = 256 << 10 };

/* The options that only some formats have a use for. */
typedef enum {
    TAKES_NOTHING = 0,
    TAKES_ELF = 1 << 0,
    TAKES_SYMBOLS = 1 << 1,
    TAKES_COUNTER = 1 << 2, /* its rate, width and direction */
} TakenOptions;

typedef struct {
    const char *name;
    /* Sees the first PROBE_BYTES, or the whole of a shorter file. The best match wins. */
    Match (*probe)(Slice head);
    /*
     * Damage is a warning on the builder, and leaves what was read. An error names the place and
     * the cure; the caller adds the file's name, and checks the source and the builder itself.
     */
    bool (*read)(Source *in, Builder *out, const ImportOptions *options, Error *err);
    TakenOptions takes;
} Importer;

#endif
