/* The rows of a view. In a comparison, total and self are changes, beside "before" and "after". */
#ifndef PROWL_ANALYSIS_COSTS_TREES_H
#define PROWL_ANALYSIS_COSTS_TREES_H

#include "analysis/view/view.h"

/* Calling paths from the top down; from the bottom up if the view is inverted. */
Tree *view_call_tree(const View *view);

/* Self costs by module, class and method. */
Tree *view_code_tree(const View *view);

/* A row per function, by falling self cost. */
Tree *view_stats(const View *view);

typedef enum { CALLERS, CALLEES } Direction;

/*
 * A row per neighbour, whose total is the cost through that edge; a function that calls itself is
 * its own neighbour. The root's total is the whole view's, as in the stats.
 */
Tree *view_neighbours(const View *view, uint64_t label_key, Direction direction);

/*
 * The same for all functions of one name, given in full or by a unique part. NULL if there is none.
 */
Tree *view_neighbours_by_name(const View *view, const char *name, Direction direction, Error *err);

/* Whether the function is ever beneath itself, directly or through others. */
bool view_is_recursive(const View *view, uint64_t label_key);

/* The view's metric if it measures memory, else the profile's bytes or objects, or NO_METRIC. */
int view_memory_metric(const View *view);

/* Classes, their allocating methods and those methods' callers; without classes, the methods. */
Tree *view_allocations(const View *view);

/*
 * A row per single call or request, of one name unless that is NULL; its label's key is its
 * call_key. A narrowed view has just its own. NULL if there is no such name, or no single calls.
 */
Tree *view_slowest(const View *view, const char *name, Error *err);

/* Each process beneath the one that started it. Not for a comparison. */
Tree *view_processes(const View *view);

/* A row per thread. */
Tree *view_threads(const View *view);

#endif
