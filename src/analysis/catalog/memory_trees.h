/* The catalog's trees of heaps, lifetimes and events. */
#ifndef PROWL_ANALYSIS_CATALOG_MEMORY_TREES_H
#define PROWL_ANALYSIS_CATALOG_MEMORY_TREES_H

#include "analysis/catalog/request.h"

TreeBuilder build_snapshots, build_heap, build_growing, build_retained, build_cycles;
TreeBuilder build_retainers, build_paths, build_referrers, build_references, build_births,
    build_objects;
TreeBuilder build_lifetimes, build_events, build_event_log;

#endif
