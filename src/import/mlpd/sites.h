/* Allocations and lifetimes, added up by stack, class and thread before they reach the builder. */
#ifndef PROWL_IMPORT_MLPD_SITES_H
#define PROWL_IMPORT_MLPD_SITES_H

#include "model/builder.h"

typedef uint32_t SiteId;

typedef struct {
    StackId stack;
    TypeId type;
    ThreadId thread;
    int64_t time, slice_end; /* of what is not yet published: */
    int64_t objects, bytes;
    uint32_t fates[FATE_KINDS]; /* 1 + an index into `lifetimes` */
} AllocationSite;

/* Set `builder`, and the metrics before the first allocation; zero the rest. */
typedef struct {
    Builder *builder;
    int bytes_metric, objects_metric;
    ARRAY(AllocationSite) known;
    Index index;
    ARRAY(SiteId) touched;
    ARRAY(Lifetime) lifetimes;
} Sites;

SiteId sites_allocate(Sites *sites, Sample where, int64_t bytes);

/* The site gives the type and the stack. */
void sites_add_lifetime(Sites *sites, SiteId id, const Lifetime *lifetime);

/* Allocations so far. */
void sites_publish(Sites *sites);

/* Publishes the rest, and frees the table. */
void sites_finish(Sites *sites);

#endif
