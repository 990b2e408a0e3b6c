/* What the tree of processes tells of a build: which file each one worked on. */
#ifndef PROWL_ANALYSIS_COSTS_BUILDS_H
#define PROWL_ANALYSIS_COSTS_BUILDS_H

#include "analysis/tree/tree.h"
#include "util/hash.h"

/* Which endings several of the paths in a profile's commands share. map_free frees it. */
typedef Map FileEndings;

FileEndings file_endings(const Profile *profile);

/*
 * What tells one compiler from the next: the first names with a suffix among its arguments, with
 * as many folders as keep namesakes apart.
 */
const char *files_of_command(Tree *tree, const FileEndings *endings, Slice command);

typedef struct {
    size_t files;
    int64_t cost;     /* of all its runs */
    NodeId costliest; /* 0 if no program ran for several files */
    Slice file;       /* that run's; it lives as long as the tree */
} BuildTool;

/* In a tree from view_processes: the costliest program that ran for one file after another. */
BuildTool main_build_tool(const Tree *processes);

#endif
