/* Builds a project or a solution with the .NET SDK. */
#ifndef PROWL_RECORD_DOTNET_PROJECT_H
#define PROWL_RECORD_DOTNET_PROJECT_H

#include "record/launch.h"

/*
 * The path itself if it is one for the SDK, or a folder's only one; else NULL. The caller frees it.
 */
char *sdk_project_at(const char *path);

/* Adds the arguments to a chore that has `dotnet` as its first. */
bool sdk_project_build(const Launch *launch, const char *project, const char *scratch, Chore *chore,
                       Error *err);

/* The caller frees both. */
typedef struct {
    char *assembly, *folder;
    bool is_site;
} BuiltProgram;

/* After that chore. */
bool sdk_project_built(const Launch *launch, const char *project, const char *scratch,
                       BuiltProgram *built, Error *err);

#endif
