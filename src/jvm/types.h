/* The types that a chunk of a flight recording declares, and how their values are written. */
#ifndef PROWL_JVM_TYPES_H
#define PROWL_JVM_TYPES_H

#include "util/cursor.h"
#include "util/hash.h"
#include "util/text.h"

typedef enum { JFR_RECORD, JFR_INTEGER, JFR_BYTE, JFR_FLOAT, JFR_DOUBLE, JFR_STRING } JfrKind;

typedef struct {
    const char *name;
    uint64_t type_id;
    bool is_array, is_key; /* a key into its type's pool stands for the value */
} JfrField;

typedef struct {
    const char *name;
    JfrKind kind;
    uint64_t id;
    size_t first_field, field_count;
} JfrType;

/* All zeros is empty. */
typedef struct {
    ARRAY(JfrType) all;
    ARRAY(JfrField) fields;
    Map by_id; /* 1 + an index into `all` */
    StringList strings;
} JfrTypes;

void jfr_types_free(JfrTypes *types);

/* Replaces them with those of a metadata event, which is read from after its type. */
bool jfr_types_read(JfrTypes *types, Cursor event);

/* NULL if there is none. */
const JfrType *jfr_type(const JfrTypes *types, uint64_t id);

uint64_t jfr_take_integer(Cursor *cursor);

/* Adds it to `text` as UTF-8, unless that is NULL. True if it is a key instead, which is set. */
bool jfr_take_string(Cursor *cursor, Text *text, uint64_t *key);

/* Nonsense sets the cursor's `overrun`. */
void jfr_skip_value(const JfrTypes *types, const JfrType *type, Cursor *cursor);
void jfr_skip_field(const JfrTypes *types, const JfrField *field, Cursor *cursor);

#endif
