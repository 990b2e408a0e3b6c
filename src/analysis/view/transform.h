/* Ways to reshape a profile's stacks, applied in order after flattening. */
#ifndef PROWL_ANALYSIS_VIEW_TRANSFORM_H
#define PROWL_ANALYSIS_VIEW_TRANSFORM_H

#include "analysis/tree/tree.h"

typedef enum {
    TRANSFORM_FOCUS,   /* keep the stacks that hold a function, and start them there */
    TRANSFORM_SUBTREE, /* the same for one row of the call tree */
    TRANSFORM_MERGE,   /* give a function's own cost to its callers */
    TRANSFORM_DROP,    /* leave out the stacks that hold a function */
    TRANSFORM_INVERT,
    TRANSFORM_COLLAPSE, /* recursion, direct or not */
    TRANSFORM_BY_MODULE,
    TRANSFORM_BY_CLASS,
    TRANSFORM_BY_PROCESS, /* functions go under their program */
    TRANSFORM_THRESHOLD,  /* hide rows under `percent`; the last one counts */
    TRANSFORM_SYSTEM, /* treat the modules that match the glob `text` as system; before all else */
    TRANSFORM_MINE,   /* likewise as the user's */
} TransformKind;

/* Focus and drop also take a class, and then pick among the allocations. */
typedef struct {
    TransformKind kind;
    char *text;           /* an extended regular expression; with `keys`, only a name to show */
    ARRAY(uint64_t) keys; /* one label's key, or those of a subtree's path */
    double percent;
} Transform;

/* Owns its transforms. */
typedef ARRAY(Transform) Transforms;

/* `text` is copied, and may be NULL. The pointer holds until the list next changes. */
Transform *transforms_add(Transforms *list, TransformKind kind, const char *text);

/* Focus, merge or drop just this function or class. */
void transforms_add_label(Transforms *list, TransformKind kind, const Label *label);

/* Focus on a row of the tree that view_call_tree gave under the transforms so far. */
void transforms_add_subtree(Transforms *list, const Tree *tree, NodeId node);

/* Puts rules for these modules before the others, which thus override them. Returns how many. */
size_t transforms_put_modules_first(Transforms *list, const StringList *system,
                                    const StringList *mine);

/* Takes back the last one, if there is any. */
void transforms_undo(Transforms *list);
void transforms_free(Transforms *list);

/* Appends a few words for a breadcrumb, such as "focus Cart.Checkout". */
void transform_describe(const Transform *transform, Text *out);

#endif
