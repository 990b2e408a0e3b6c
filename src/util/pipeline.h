/*
 * Spreads jobs over the processors and hands them back in the order that they were given, so
 * results do not depend on the number of threads. One thread gives and takes.
 *
 * PROWL_THREADS in the environment sets how many threads work, the caller's included.
 */
#ifndef PROWL_UTIL_PIPELINE_H
#define PROWL_UTIL_PIPELINE_H

#include <stdbool.h>

enum { PIPELINE_DEPTH = 6 };

typedef struct Pipeline Pipeline;

/* Each job goes through both, on any thread. */
typedef struct {
    void (*first)(void *job);                 /* for many jobs at once */
    void (*second)(void *context, void *job); /* for one at a time, in order; may be NULL */
    void *context;
    bool alone; /* there is too little to do for another thread to pay */
} Steps;

Pipeline *pipeline_new(Steps steps);

/* Waits for the steps that have begun, and drops the others. */
void pipeline_free(Pipeline *pipeline);

/* At most PIPELINE_DEPTH jobs may be given and not yet taken. */
void pipeline_give(Pipeline *pipeline, void *job);

/* The oldest job, done; NULL if there is none. The caller works on jobs while it waits. */
void *pipeline_take(Pipeline *pipeline);

#endif
