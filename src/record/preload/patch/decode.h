/* Reads a module's instructions. */
#ifndef PROWL_RECORD_PRELOAD_PATCH_DECODE_H
#define PROWL_RECORD_PRELOAD_PATCH_DECODE_H

#include "record/preload/patch/survey.h"

/* Gives every body its steps, and marks the targets that instructions name. */
void decode_bodies(Survey *survey);

#endif
