/* How much was observed on each side of a view: how many samples, and for how long. */
#ifndef PROWL_ANALYSIS_VIEW_SAMPLING_H
#define PROWL_ANALYSIS_VIEW_SAMPLING_H

#include "analysis/view/view.h"

/* How much of the view's metric one sample stands for; 0 if that is not sampled. */
double sample_weight(const View *view, Side side);

/* Of the selected periods and range, on the profile's clock; 0 if that is unknown. */
int64_t view_logged_time(const View *view, Side side);

/* Whether both sides' times are known, in seconds. */
bool view_has_rates(const View *view);

/* Whether a comparison's sides differ in length by the user's doing, so that rates say more. */
bool view_wants_rates(const View *view);

#endif
