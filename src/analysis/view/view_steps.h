/* The steps that make a view, in their order. */
#ifndef PROWL_ANALYSIS_VIEW_VIEW_STEPS_H
#define PROWL_ANALYSIS_VIEW_VIEW_STEPS_H

#include "analysis/view/view.h"

/* These follow the functions' labels. */
enum { EXTRA_SYSTEM, EXTRA_NO_STACK, EXTRA_RUNTIME, EXTRA_JIT, EXTRA_LABELS };

static inline LabelId extra_label(const View *view, int which)
{
    return (LabelId)view->profile->functions.count + (LabelId)which;
}

/* Only if the options ask for it, once `unnarrowed` has selected. */
bool view_narrow(View *view, const ViewOptions *options, Error *err);

bool view_select(View *view, const ViewOptions *options, Error *err);

/* For TRANSFORM_BY_PROCESS: the first replaces the view's profile, before it is flattened. */
void view_split_programs(View *view);
void view_group_by_program(View *view);
void program_stacks_free(ProgramStacks *split);

/* Makes the labels, and the first shape: flattened or not. */
void view_flatten(View *view, const ViewOptions *options);
void view_tell_namesakes_apart(View *view);
void view_find_allocators(View *view); /* once the shape is final */
bool view_apply(View *view, const Transform *transform, Error *err);

/* A copy of its tables, which shares its strings. Free it with view_free_profile. */
Profile *profile_without_samples(const Profile *from);
void view_free_profile(Profile *profile);

#endif
