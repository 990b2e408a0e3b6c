/* The builder's insides, shared by the files of the model that implement it. */
#ifndef PROWL_MODEL_BUILDER_STATE_H
#define PROWL_MODEL_BUILDER_STATE_H

#include "model/builder.h"
#include "model/owned_index.h"

typedef struct {
    size_t count, limit;
    int64_t grain; /* alike events within a stretch of this width were merged */
} EventBudget;

struct Builder {
    Profile *profile;
    unsigned growth; /* entries added since the budget was last told */
    bool failed;
    Error error;
    Index strings, modules, types, events, lifetimes;
    OwnedIndex functions; /* by symbol */
    OwnedIndex frames;    /* by function */
    OwnedIndex stacks;    /* by frame */
    OwnedIndex samples;   /* see owner_of_sample */
    OwnedIndex edges;     /* by callee */
    Map processes;        /* 1 + an index, by pid and start */
    size_t sample_budget; /* slices are reconsidered when there are more samples than this */
    unsigned widenings;   /* of the slices, on request */
    bool has_many_slices;
    EventBudget event_budgets[EVENT_KINDS];
};

void builder_fail(Builder *builder, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Call before adding an entry to a table. False if the builder has failed, now or earlier. */
bool builder_may_grow(Builder *builder);

/* Files every sample again, in place, merging equal ones. `doomed` may be NULL. */
void refile_samples(Builder *builder, SampleTest *doomed, const void *context);

/* Fill the indexes from what the profile already holds. */
void index_names(Builder *builder);
void index_samples(Builder *builder);
void index_runtime(Builder *builder);

#endif
