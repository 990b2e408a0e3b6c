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
} SpeedscopeFrame;

/* A distinct stack of frame numbers. Paths count from 1, and 0 is the empty one. */
typedef struct {
    uint32_t parent, frame;
} SpeedscopePath;

typedef struct {
    Amount at;
    uint32_t frame;
    bool opens;
} SpeedscopeEvent;

typedef struct {
    StringId name, unit;
    Amount start, end;
    ARRAY(uint32_t) samples; /* paths */
    ARRAY(Amount) weights;
    ARRAY(SpeedscopeEvent) events;
} SpeedscopeProfile;

/* Set `out` and zero the rest. */
typedef struct {
    Builder *out;
    StringId exporter;
    ARRAY(SpeedscopeFrame) frames;
    ARRAY(SpeedscopePath) paths;
    Map path_numbers;
    ARRAY(SpeedscopeProfile) profiles;
} SpeedscopeFile;

void speedscope_file_read(SpeedscopeFile *file, Json *json);
void speedscope_file_free(SpeedscopeFile *file);

/* The amount times 10^decimals, rounded; INT64_MAX if that is too large. */
int64_t amount_scaled(Amount amount, int decimals);

#endif
