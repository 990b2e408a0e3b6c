/* What a row stands for, and the shorter forms of its name. */
#ifndef PROWL_ANALYSIS_TREE_LABEL_H
#define PROWL_ANALYSIS_TREE_LABEL_H

#include "model/profile.h"
#include "util/text.h"

typedef enum {
    LABEL_OTHER, /* such as [system], or a module that functions were grouped by */
    LABEL_CLASS, /* that functions were grouped by */
    LABEL_FUNCTION,
    LABEL_TYPE,
    LABEL_THREAD,
    LABEL_STATIC, /* a root of the heap: "static Shop.Bus.Changed" */
} LabelKind;

/* The first three strings are never NULL. All belong to the profile, the view or the tree. */
typedef struct {
    const char *name, *module, *file;
    const char *distinct; /* stands in for a short name that others share; or NULL */
    uint32_t line;
    uint32_t id; /* in the profile's table for `kind` */
    LabelKind kind;
    Language language;
    bool system;
    bool has_twin; /* another has even its full name */
    uint64_t key;  /* never 0; the same in every view and tree, and after a reload */
} Label;

Label label_of_function(const Profile *profile, FunctionId id, bool raw_name);
Label label_of_type(const Profile *profile, TypeId id);
Label label_of_text(const char *name);

/* For functions that are taken together with `member`, under a class or another name. */
Label label_of_group(const char *name, LabelKind kind, const Label *member);

/* Whether the name holds `needle`, in any case. The "." of short names matches Mono's ":". */
bool label_matches(const Label *label, const char *needle);

typedef enum {
    NAME_FULL,      /* Shop.Validator:IsSku (string) */
    NAME_QUALIFIED, /* Shop.Validator.IsSku */
    NAME_SHORT,     /* Validator.IsSku */
    NAME_METHOD,    /* IsSku */
} NameForm;

/* These two replace what `out` held, and return its text. */
Slice label_name(const Label *label, NameForm form, Text *out);

/*
 * The longest form, from `longest` on, that fits and is this label's alone. A short name that is
 * too wide loses its middle to "…", and at last its class; it may then still be too wide.
 */
Slice label_fit(const Label *label, NameForm longest, int width, Text *out);

/* Whether the text is that form of the name, whole or with a gap as the screen cuts it. */
bool label_shows_as(const Label *label, NameForm form, const char *shown, Text *scratch);

/* What a short name leaves out, and so might be told from its namesakes by. */
typedef enum { BY_NAMESPACE, BY_ARGUMENTS, BY_TYPE_ARGUMENTS, BY_PLACE, DISTINCTIONS } Distinction;

/* A function's short name with that put back. Replaces what `out` held. */
Slice label_distinguish(const Label *label, Distinction by, Text *out);

/* Appends "cart.cs:12", or failing that the module. */
void label_add_place(const Label *label, Text *out);

/* The class or namespace that holds a function, as a part of its name; empty if it has none. */
Slice label_class(const Label *label);

#endif
