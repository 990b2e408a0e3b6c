/* What one slow call is compared with. */
#ifndef PROWL_ANALYSIS_VIEW_USUAL_CALL_H
#define PROWL_ANALYSIS_VIEW_USUAL_CALL_H

#include "analysis/view/view.h"
#include "model/builder.h"

/*
 * Adds as a baseline the mean of the function's other calls in `profile`, whose ids the builder's
 * profile shares. The known calls that took over twice the median are no part of it.
 */
bool add_usual_call(Builder *builder, const Profile *profile, const SingleCall *call, Error *err);

#endif
