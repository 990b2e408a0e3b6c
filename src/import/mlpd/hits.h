/*
 * Samples. Each tick samples every thread, running or not, and nothing marks the idle ones. There
 * is no native stack, only an address, and the symbols that could name it are written afterwards.
 */
#ifndef PROWL_IMPORT_MLPD_HITS_H
#define PROWL_IMPORT_MLPD_HITS_H

#include "import/mlpd/extents.h"
#include "import/mlpd/methods.h"
#include "import/mlpd/threads.h"

/* Set the first three fields and zero the rest. */
typedef struct {
    Methods *methods;
    bool samples_all_threads;
    int metric;
    Extents code, symbols;
    ARRAY(struct PendingHit {
        int64_t time;
        uint64_t address;
        MlpdThread *thread;
        StackId stack;
    }) waiting;
    Map waits; /* by function */
    Text label;
} Hits;

/* These take a RECORD_METHOD, a RECORD_SYMBOL and a RECORD_SAMPLE. */
void hits_note_code(Hits *hits, const MlpdRecord *record);
void hits_note_symbol(Hits *hits, const MlpdRecord *record);
void hits_add(Hits *hits, MlpdThread *thread, StackId stack, const MlpdRecord *record);

/* Puts the samples added so far into the profile. */
void hits_publish(Hits *hits);
void hits_free(Hits *hits);

#endif
