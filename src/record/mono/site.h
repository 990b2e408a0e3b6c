/* Serves an ASP.NET site on the loopback address: with xsp where that starts, else our own host. */
#ifndef PROWL_RECORD_MONO_SITE_H
#define PROWL_RECORD_MONO_SITE_H

#include "record/launch.h"

bool is_page(const char *path);
bool is_site(const char *folder);

/* The chore, if there is one, tries xsp. */
bool site_prepare(Program *program, const char *scratch, Chore *chore, Error *err);
bool site_probed(Program *program, int status, Error *err);

/* Whether the server has begun to take connections. */
bool site_is_listening(const Program *program);

/* Does nothing without a display. */
void site_open_browser(const char *address);

#endif
