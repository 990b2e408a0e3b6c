#ifndef PROWL_EXPORT_SAVE_H
#define PROWL_EXPORT_SAVE_H

#include <stdio.h>

#include "model/profile.h"

/* Writes all that a profile holds as a .prowl log. */
bool profile_save(const Profile *profile, FILE *out, Error *err);

#endif
