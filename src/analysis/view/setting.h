/* Sets a view's options from words, as the command line and the public library both do. */
#ifndef PROWL_ANALYSIS_VIEW_SETTING_H
#define PROWL_ANALYSIS_VIEW_SETTING_H

#include "analysis/view/view.h"

/*
 * `name` is an option of `prowl report` without its dashes. Borrows the value, which may be NULL.
 */
bool view_set(ViewOptions *options, const char *name, const char *value, Error *err);

/* From "2.5" or "2.5%". */
bool parse_percent(const char *value, double *percent, Error *err);

#endif
