/* A session's settings as text, spelled the same in files, on the command line and in forms. */
#ifndef PROWL_CONTROL_SESSION_KEYS_H
#define PROWL_CONTROL_SESSION_KEYS_H

#include "control/session/session.h"

/* A setting that is a list gets one more item. An empty value restores the default. */
bool session_set(Session *session, const char *key, const char *value, Error *err);
bool target_set(Target *target, const char *key, const char *value, Error *err);

/* Calls `visit` for each setting that is not at its default, and for each item of a list. */
typedef void SettingVisitor(void *context, const char *key, const char *value);
void session_each_setting(const Session *session, SettingVisitor *visit, void *context);
void target_each_setting(const Target *target, SettingVisitor *visit, void *context);

/* The name for bit `index` of a session's `trace`; NULL after the last. */
const char *trace_name(size_t index);

#endif
