/* The writers in the table of exporters, and what they share. */
#ifndef PROWL_EXPORT_WRITERS_H
#define PROWL_EXPORT_WRITERS_H

#include <stdio.h>

#include "analysis/view/view.h"

bool write_folded(View *view, FILE *out, Error *err);
bool write_speedscope(View *view, FILE *out, Error *err);
bool write_pprof(View *view, FILE *out, Error *err);
bool write_callgrind(View *view, FILE *out, Error *err);
bool write_dot(View *view, FILE *out, Error *err);
bool write_svg(View *view, FILE *out, Error *err);
bool write_chrome(View *view, FILE *out, Error *err);
bool write_vcd(View *view, FILE *out, Error *err);

/* Demangled unless the view says otherwise. Never empty, even for function 0. */
Slice exported_name(const View *view, const Profile *profile, FunctionId function);

Figure exact_value(const Profile *profile, int metric, int64_t value);

/* Fails with a message for a format that holds no negative costs. */
bool refuse_negative(const char *format, Error *err);

typedef ARRAY(FrameId) FramePath;

/* Replaces `path`, innermost frame first. Stack 0 gives frame 0, so that its cost is not lost. */
void stack_path(const Profile *profile, StackId stack, FramePath *path);

typedef enum { BY_STACK, BY_THREAD, BY_THREAD_AND_TIME, BY_ALL_BUT_TIME } Grouping;

/*
 * Walks a profile's samples, less any baseline, summed where they differ in nothing that matters.
 */
typedef struct {
    const Profile *profile;
    ARRAY(struct KeyedSample {
        Sample key;
        size_t index;
    }) samples;
    size_t next;

    /* The group at hand, after groups_next. They come by thread, then time, then stack. */
    Sample key;
    int64_t values[MOST_METRICS];
} Groups;

void groups_start(Groups *groups, const Profile *profile, Grouping grouping);
bool groups_next(Groups *groups);
void groups_free(Groups *groups);

#endif
