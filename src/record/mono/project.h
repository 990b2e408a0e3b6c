/* Builds a .NET project or solution, and finds what it made. */
#ifndef PROWL_RECORD_MONO_PROJECT_H
#define PROWL_RECORD_MONO_PROJECT_H

#include "record/launch.h"

bool is_project(const char *path);

/* The chore is the build. */
bool project_prepare(const Launch *launch, const char *scratch, Chore *chore, Error *err);

/* Turns the file into the assembly that was built, or into the site of a web project. */
bool project_built(Launch *launch, const char *scratch, Error *err);

#endif
