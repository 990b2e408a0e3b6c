/* The steps that make a view, in their order. */
#ifndef PROWL_ANALYSIS_VIEW_VIEW_STEPS_H
#define PROWL_ANALYSIS_VIEW_VIEW_STEPS_H

#include "analysis/view/view.h"

/* These follow the functions' labels. */
enum { EXTRA_SYSTEM, EXTRA_NO_STACK, EXTRA_LABELS };

static inline LabelId extra_label(const View *view, int which)
{
    return (LabelId)view->profile->functions.count + (LabelId)which;
}

bool view_select(View *view, const ViewOptions *options, Error *err);

/* Makes the labels, and the first shape: flattened or not. */
void view_flatten(View *view, const ViewOptions *options);
void view_find_allocators(View *view); /* once the shape is final */
bool view_apply(View *view, const Transform *transform, Error *err);

void view_warn(View *view, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Frees a profile that view_profile made. */
void view_free_profile(Profile *profile);

#endif
