/* One dump of the heap, as its events told it. */
#ifndef PROWL_DOTNET_TRACE_DUMP_H
#define PROWL_DOTNET_TRACE_DUMP_H

#include "dotnet/trace/process.h"

typedef struct {
    uint64_t address, size;
    uint32_t type, edge_count; /* nodes take their edges in order */
} DumpNode;

typedef struct {
    uint64_t address;
    RootKind kind;
    Slice field; /* of a static, without its class */
} DumpRoot;

/* The value lives as long as the key does. */
typedef struct {
    uint64_t key, value;
} DumpDependent;

typedef struct {
    int64_t start, latest;
    ARRAY(DumpNode) nodes;
    ARRAY(uint64_t) edges;
    ARRAY(DumpRoot) roots;
    ARRAY(DumpDependent) dependents;
    Arena fields;
    uint64_t edges_wanted, lost_before;
    uint32_t node_events, edge_events;
    bool ended, broken;
} Dump;

/* Writes it as a snapshot. */
void dump_log(Clr *clr, Dump *dump, uint16_t period);

#endif
