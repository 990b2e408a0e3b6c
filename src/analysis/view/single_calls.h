/* The calls and requests that a profile holds one by one, which a view can be narrowed to. */
#ifndef PROWL_ANALYSIS_VIEW_SINGLE_CALLS_H
#define PROWL_ANALYSIS_VIEW_SINGLE_CALLS_H

#include "analysis/view/view.h"

typedef ARRAY(SingleCall) SingleCalls;

bool profile_has_single_calls(const Profile *profile);

/* Its function's or its request's name, with a key that all calls of that name share. */
Label call_label(const View *view, const SingleCall *call);

/* Tells it from all others, also as the profile grows. Never 0. */
uint64_t call_key(const SingleCall *call);

/* A row for each name that the view selects calls of, whose total is its longest call. */
Tree *view_call_names(const View *view);

bool view_has_calls_of(const View *view, const char *full_name);

/*
 * The `most` longest of the selected calls, in falling order: those of one name, given in full or
 * by a unique part, or else all but the hidden system nodes'. Narrowing plays no part.
 */
bool view_single_calls(const View *view, const char *name, size_t most, SingleCalls *calls,
                       Error *err);

/* The one that the options pick. */
bool view_pick_call(const View *view, const ViewOptions *options, SingleCall *call, Error *err);

/* The spans of the call and of its callees, a caller before its callees and the latest first. */
typedef ARRAY(const Span *) SpanList;
void spans_within(const Profile *profile, const Span *call, SpanList *spans);

#endif
