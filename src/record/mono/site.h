/* Serves an ASP.NET site on the loopback address: with xsp where that starts, else our own host. */
#ifndef PROWL_RECORD_MONO_SITE_H
#define PROWL_RECORD_MONO_SITE_H

#include "record/launch.h"

bool is_page(const char *path);
bool is_site(const char *folder);

/* The chore, if there is one, tries xsp. */
bool site_prepare(Launch *launch, const char *scratch, Chore *chore, Error *err);

#endif
