/* Finds the one function or class that a user means by a name. */
#include "analysis/tree/tree.h"

enum { MOST_CANDIDATES = 5, CANDIDATE_WIDTH = 80 };

typedef enum {
    FIT_NONE,
    FIT_ANY_CASE,
    FIT_PART,
    FIT_SHORT_ANY_CASE,
    FIT_SHORT_NAME,
    FIT_AS_SHOWN,
    FIT_WHOLE
} Fit;

/* "Fib" means Program:Fib (int), even beside Program:FibTable (). */
static bool is_short_name(const Label *label, const char *name, Text *scratch)
{
    Label plain = *label;

    plain.distinct = NULL;
    for (NameForm form = NAME_QUALIFIED; form <= NAME_METHOD; form++)
        if (label_name(&plain, form, scratch).length == strlen(name) &&
            label_matches(&(Label){ .name = scratch->items }, name))
            return true;
    return false;
}

static Fit fit_of(const Label *label, const char *name, Text *scratch)
{
    if (strcmp(label->name, name) == 0)
        return FIT_WHOLE;
    if (label_shows_as(label, NAME_SHORT, name, scratch))
        return FIT_AS_SHOWN;
    if (is_short_name(label, name, scratch))
        return strstr(label->name, name) || strpbrk(name, ".:") ? FIT_SHORT_NAME
                                                                : FIT_SHORT_ANY_CASE;
    if (label_shows_as(label, NAME_FULL, name, scratch))
        return FIT_PART;
    if (!label_matches(label, name))
        return FIT_NONE;
    return strstr(label->name, name) ? FIT_PART : FIT_ANY_CASE;
}

const Label *tree_pick(Tree *tree, const char *name, const char *what, Error *err)
{
    Text scratch = { 0 }, others = { 0 };
    const Label *best = NULL;
    Fit best_fit = FIT_ANY_CASE;
    size_t rivals = 0;

    for (NodeId row = 0; (row = tree_next(tree, row, false));) {
        const Label *label = tree_node(tree, row)->label;
        Fit fit = fit_of(label, name, &scratch);

        if (fit > best_fit || (fit == best_fit && !best)) {
            best = label;
            best_fit = fit;
            rivals = others.count = 0;
        } else if (fit == best_fit && strcmp(label->name, best->name) != 0 &&
                   ++rivals < MOST_CANDIDATES) {
            text_format(&others, ", '%s'",
                        label_fit(label, NAME_FULL, CANDIDATE_WIDTH, &scratch).data);
        }
    }
    if (!best)
        fail(err, "no %s is named '%s'; if it is a system node, --system shows it", what, name);
    else if (rivals)
        fail(err, "'%s' is part of %zu names; give more of one: '%s'%s%s", name, rivals + 1,
             label_fit(best, NAME_FULL, CANDIDATE_WIDTH, &scratch).data, text_string(&others),
             rivals >= MOST_CANDIDATES ? ", ..." : "");
    array_free(&scratch);
    array_free(&others);
    return rivals ? NULL : best;
}
