#include "model/demangle.h"

#include <setjmp.h>

#include "util/limits.h"
#include "util/text.h"

/* Last, since it declares allocators with the names of ours. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

typedef struct {
    Text text;
    jmp_buf too_long;
} GrowingName;

/* A symbol can refer to its own parts, so each few bytes of it may double the name's length. */
static void add_part(const char *part, size_t length, void *context)
{
    GrowingName *name = context;

    if (name->text.count + length > LIMIT_NAME_BYTES)
        longjmp(name->too_long, 1);
    text_add(&name->text, (Slice){ part, length });
}

/* Rust goes first, since its older symbols are also valid for C++. */
static bool demangle_into(GrowingName *name, const char *symbol)
{
    enum { OPTIONS = DMGL_AUTO | DMGL_PARAMS | DMGL_ANSI };

    if (setjmp(name->too_long))
        return false;
    if (rust_demangle_callback(symbol, OPTIONS, add_part, name))
        return true;
    name->text.count = 0;
    return cplus_demangle_v3_callback(symbol, OPTIONS, add_part, name);
}

char *demangle(const char *symbol)
{
    /* Mach-O puts one more underscore before every symbol. */
    if (strncmp(symbol, "__Z", 3) == 0)
        symbol++;
    if (strncmp(symbol, "_Z", 2) != 0 && strncmp(symbol, "_R", 2) != 0)
        return NULL;

    GrowingName name = { .text = { 0 } };
    if (demangle_into(&name, symbol))
        text_string(&name.text);
    else
        array_free(&name.text);
    return name.text.items;
}
