/* What a recording says of itself, without reading the rest of its log. */
#ifndef PROWL_IMPORT_PROWL_PREFACE_H
#define PROWL_IMPORT_PROWL_PREFACE_H

#include "model/profile.h"

/* A new profile of the first chunk, which has the command and the modes; empty on failure. */
Profile *log_preface(const char *path);

#endif
