/* Tells .NET's collections, and the parts that they are made of, by the names of their classes. */
#ifndef PROWL_ANALYSIS_HEAP_COLLECTIONS_H
#define PROWL_ANALYSIS_HEAP_COLLECTIONS_H

#include "util/slice.h"

typedef enum {
    FORM_PLAIN,
    FORM_ARRAY,
    FORM_COLLECTION,
    FORM_ENTRY,     /* a node or bucket of a collection, or an array of them */
    FORM_DELEGATES, /* the subscribers of an event */
} ClassForm;

ClassForm class_form(Slice name);

/* Whether an object belongs to the insides of its holder's collection, and is not an element. */
bool is_inner(ClassForm holder, ClassForm held);

#endif
