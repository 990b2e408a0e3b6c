/*
 * A speedscope file as written. It is held until its end, since a profile's unit can follow its
 * values and the frames can follow the profiles.
 */
#ifndef PROWL_IMPORT_JSON_SPEEDSCOPE_FILE_H
#define PROWL_IMPORT_JSON_SPEEDSCOPE_FILE_H

#include "import/json/json.h"
#include "util/hash.h"

/* In place of a frame's index that is missing, negative or no number. */
#define NO_INDEX UINT32_MAX

/* A number in a unit not yet known: digits / 10^decimals. */
typedef struct {
    int64_t digits;
    int decimals;
} Amount;

typedef struct {
    StringId name, file;
    uint32_t line;
} ScopeFrame;

/* A distinct stack of frame numbers. Paths count from 1, and 0 is the empty one. */
typedef struct {
    uint32_t parent, frame;
} ScopePath;

typedef struct {
    Amount at;
    uint32_t frame;
    bool opens;
} ScopeEvent;

typedef struct {
    StringId name, unit;
    Amount start, end;
    ARRAY(uint32_t) samples; /* paths */
    ARRAY(Amount) weights;
    ARRAY(ScopeEvent) events;
} ScopeProfile;

/* Set `out` and zero the rest. */
typedef struct {
    Builder *out;
    StringId exporter;
    ARRAY(ScopeFrame) frames;
    ARRAY(ScopePath) paths;
    Map path_numbers;
    ARRAY(ScopeProfile) profiles;
} ScopeFile;

void scope_read(ScopeFile *file, Json *json);
void scope_free(ScopeFile *file);

/* The amount times 10^decimals, rounded; INT64_MAX if that is too large. */
int64_t amount_scaled(Amount amount, int decimals);

#endif
