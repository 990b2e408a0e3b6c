/* Reads the frames beneath a sample's heading, which is where nearly all of a file's bytes are. */
#ifndef PROWL_IMPORT_PERF_CHAIN_H
#define PROWL_IMPORT_PERF_CHAIN_H

#include "import/import.h"
#include "util/dictionary.h"

/* A distinct line of text, and what became of it last time. */
typedef struct {
    Slice text;
    uint64_t address;
    StringId inlined; /* the symbol, if the module depends on the caller */
    Frame frame;
    uint32_t next;
    StackId parent, stack;
} ChainLine;

/* Set `out` and zero the rest. */
typedef struct {
    Builder *out;
    Dictionary numbers; /* of the lines, from 1 */
    ARRAY(ChainLine) lines;
    ARRAY(uint32_t) chain; /* the sample's frames so far, leaf first */
} Chains;

/* False if the line is no frame. */
bool chain_add(Chains *chains, Slice line);

/* Says where in the source the frame added last is; perf then marks inlining here too. */
void chain_place(Chains *chains, Slice file, uint32_t line, bool inlined);

/* Adds the lines ahead for as long as each is the one that last followed the line before it. */
void chain_follow(Chains *chains, Source *in);

/* The stack of the frames added, or 0 if there are none. Starts the next chain. */
StackId chain_finish(Chains *chains);

void chains_free(Chains *chains);

#endif
