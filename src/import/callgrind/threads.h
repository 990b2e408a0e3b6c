/*
 * With --separate-threads each thread has a call graph of its own, and so a tree of its own to be
 * estimated. All but the first are therefore built apart, and merged at the end.
 */
#ifndef PROWL_IMPORT_CALLGRIND_THREADS_H
#define PROWL_IMPORT_CALLGRIND_THREADS_H

#include "model/builder.h"

typedef struct {
    Builder *builder;
    ThreadId thread;
} ThreadGraph;

/* Set `whole` and zero the rest. */
typedef struct {
    Builder *whole;
    ARRAY(ThreadGraph) graphs;
    Map numbers; /* of the graphs, from 1, by thread */
} ThreadGraphs;

/* Where the costs that follow belong. */
ThreadGraph thread_graphs_switch(ThreadGraphs *all, uint64_t pid, uint64_t tid);

/* Estimates every tree, and frees the graphs. */
bool thread_graphs_finish(ThreadGraphs *all, Error *err);

#endif
