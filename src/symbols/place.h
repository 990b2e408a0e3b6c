#ifndef PROWL_SYMBOLS_PLACE_H
#define PROWL_SYMBOLS_PLACE_H

#include <stdint.h>

#include "util/memory.h"

/* One frame at an address. The strings live as long as the file that was asked. */
typedef struct {
    const char *symbol;     /* still mangled */
    const char *file;       /* where the function is defined, or NULL */
    uint32_t function_line; /* where it begins, or 0 */
    uint32_t line;          /* the line of `file` that runs or makes the call, or 0 */
} Place;

/* A function, then each function that is inlined in the one before. */
typedef ARRAY(Place) Places;

#endif
