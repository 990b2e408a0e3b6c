/* V8's CPU profile, which is a file of its own or comes in pieces inside a Chrome trace. */
#ifndef PROWL_IMPORT_JSON_V8_H
#define PROWL_IMPORT_JSON_V8_H

#include "import/json/json.h"

typedef struct {
    int64_t id;
    FunctionId function;
    int64_t hits, bytes;
} V8Node;

typedef struct {
    int64_t parent, child;
} V8Link;

/* How many of a node's samples fell on a line. Those of one node lie together. */
typedef struct {
    int64_t node, line, hits;
} V8Line;

typedef ARRAY(int64_t) V8Numbers;

/* Set `out` and zero the rest. Times are in nanoseconds. */
typedef struct {
    Builder *out;
    ARRAY(V8Node) nodes;
    ARRAY(V8Link) links;
    ARRAY(V8Line) lines;
    V8Numbers samples; /* ids of nodes */
    V8Numbers deltas;  /* before each sample */
    int64_t start, end;
    bool has_timestamps; /* an old file: `deltas` holds times, and `start` and `end` are seconds */
} V8Profile;

/* Consumes the value of one of a profile's members, whichever it is. */
void v8_read_member(V8Profile *profile, Json *json, Slice key);

/* Moves a later piece to the end of a profile. */
void v8_append(V8Profile *profile, V8Profile *piece);

/* Adds the samples, with their durations under the name `time_metric`. */
bool v8_build(const V8Profile *profile, ThreadId thread, const char *time_metric, Error *err);

void v8_free(V8Profile *profile);

#endif
