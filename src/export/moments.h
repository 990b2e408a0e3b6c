/* A profile's single calls as entries and exits, for the formats that show a timeline. */
#ifndef PROWL_EXPORT_MOMENTS_H
#define PROWL_EXPORT_MOMENTS_H

#include "analysis/view/view.h"

typedef struct {
    int64_t time; /* since the profile's start */
    ThreadId thread;
    FunctionId function;
    FunctionId running; /* afterwards; 0 if no call is open */
    uint32_t order;
    bool is_entry;
} CallMoment;

typedef ARRAY(CallMoment) Moments;

/* Thread by thread, well nested and in order of time. Warns on the view of what is inexact. */
Moments moments_of(View *view);

#endif
