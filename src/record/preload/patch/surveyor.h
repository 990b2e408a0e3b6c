/* Makes a survey, and finds what in it cannot be trusted. */
#ifndef PROWL_RECORD_PRELOAD_PATCH_SURVEYOR_H
#define PROWL_RECORD_PRELOAD_PATCH_SURVEYOR_H

#include "record/preload/patch/survey.h"

/* Free it either way. */
bool survey_module(Survey *survey, ElfFile *file, Error *err);

#endif
