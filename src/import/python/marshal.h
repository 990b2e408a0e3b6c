/* As much of Python's marshal format as a profile uses. Dictionaries are read pair by pair. */
#ifndef PROWL_IMPORT_PYTHON_MARSHAL_H
#define PROWL_IMPORT_PYTHON_MARSHAL_H

#include "util/cursor.h"
#include "util/memory.h"

enum { MARSHAL_MOST_ITEMS = 4 };

typedef struct {
    double number;
    Slice text; /* points into the bytes being read */
} MarshalScalar;

/* A number or a string, as one item; or a tuple of them. */
typedef struct {
    MarshalScalar items[MARSHAL_MOST_ITEMS];
    size_t count;
    bool is_tuple;
} MarshalValue;

/* Set `cursor` and zero the rest. Anything unexpected sets the cursor's `overrun`. */
typedef struct {
    Cursor cursor;
    ARRAY(MarshalValue) shared;   /* what later values may refer to */
    ARRAY(MarshalValue) interned; /* the same for Python 2's strings */
} Marshal;

MarshalValue marshal_value(Marshal *marshal);

/* Enters a tuple that must have `count` items, which the caller then reads. */
void marshal_tuple(Marshal *marshal, size_t count);

void marshal_dictionary(Marshal *marshal);

/* Whether the dictionary has another key and value. */
bool marshal_pair(Marshal *marshal);

/* Forgets the values that could be referred to. The cursor stays where it is. */
void marshal_free(Marshal *marshal);

#endif
