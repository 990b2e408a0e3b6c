/* Turns one thread's entries and exits into samples, timings and spans. */
#ifndef PROWL_MODEL_CALLS_H
#define PROWL_MODEL_CALLS_H

#include "model/builder.h"

/* How many lost exits one exit can make up for. Unbounded, stray exits would be quadratic. */
enum { FURTHEST_EXIT = 1024 };

typedef struct {
    StackId stack;
    int64_t start;
} OpenCall;

/* Set the first four fields and zero the rest. A time that steps back counts as no time passed. */
typedef struct {
    Builder *builder;
    ThreadId thread;
    int time_metric;  /* ROLE_TIMED */
    int calls_metric; /* ROLE_CALLS, or NO_METRIC */
    ARRAY(OpenCall) open;
    int64_t now;
} CallStack;

StackId calls_top(const CallStack *calls);

/* Charges the time until then to the innermost call. With none open, it belongs to no function. */
void calls_advance(CallStack *calls, int64_t time);
void calls_enter(CallStack *calls, FunctionId function, int64_t time);

/* Ends the innermost call, if there is one. */
void calls_pop(CallStack *calls, int64_t time);

/* Ends the innermost call of `function` and all inside it. False if there is no such call. */
bool calls_leave(CallStack *calls, FunctionId function, int64_t time);

/* Ends every open call and frees what the stack holds. */
void calls_finish(CallStack *calls, int64_t time);

#endif
