/* Lays a profile's samples end to end in each slice of time, as if they were calls. */
#ifndef PROWL_EXPORT_LAID_OUT_H
#define PROWL_EXPORT_LAID_OUT_H

#include "export/moments.h"

/* As moments_of. The view's metric must be a time. */
Moments moments_of_samples(const View *view);

#endif
