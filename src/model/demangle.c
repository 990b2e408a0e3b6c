#include "model/demangle.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include "util/limits.h"

/* Not a Text, since libiberty declares allocators with the names of ours. */
typedef struct {
    char *text;
    size_t length, capacity;
    jmp_buf too_long;
} GrowingName;

/* A symbol can refer to its own parts, so each few bytes of it may double the name's length. */
static void add_part(const char *part, size_t length, void *context)
{
    GrowingName *name = context;
    size_t needed = name->length + length;

    if (needed > LIMIT_NAME_BYTES)
        longjmp(name->too_long, 1);
    if (needed >= name->capacity) {
        name->capacity = 2 * needed + 1;
        name->text = xrealloc(name->text, name->capacity);
    }
    memcpy(name->text + name->length, part, length);
    name->text[name->length = needed] = '\0';
}

/* Rust goes first, since its older symbols are also valid for C++. */
static bool demangle_into(GrowingName *name, const char *symbol)
{
    enum { OPTIONS = DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI };

    if (setjmp(name->too_long))
        return false;
    if (rust_demangle_callback(symbol, OPTIONS, add_part, name))
        return true;
    name->length = 0;
    return cplus_demangle_v3_callback(symbol, OPTIONS, add_part, name);
}

char *demangle(const char *symbol)
{
    /* Mach-O puts one more underscore before every symbol. */
    if (strncmp(symbol, "__Z", 3) == 0)
        symbol++;
    if (strncmp(symbol, "_Z", 2) != 0 && strncmp(symbol, "_R", 2) != 0)
        return NULL;

    GrowingName name = { .text = NULL };
    if (demangle_into(&name, symbol))
        return name.text;
    free(name.text);
    return NULL;
}
