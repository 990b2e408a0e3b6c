/* Files that are replaced whole or not at all, and the user's private folders. */
#ifndef PROWL_UTIL_FILE_H
#define PROWL_UTIL_FILE_H

#include <stdio.h>

#include "util/error.h"
#include "util/slice.h"

typedef struct {
    FILE *stream;
    char *path;
    bool is_new;
    bool staged;     /* else it writes straight to a device, a pipe or standard output */
    char *temporary; /* the staged file's name, if it has one yet */
} Output;

/* NULL or "-" is standard output. A new file is private to the user; an old one keeps its mode. */
bool output_open(Output *output, const char *path, Error *err);

/* Gives a new file the mode that the umask allows, for what is made to be shown to others. */
void output_share(Output *output);

/* Puts the file in place if every write succeeded. Both of these end the Output. */
bool output_commit(Output *output, Error *err);
void output_abandon(Output *output);

/* Retries short and interrupted writes. On failure errno says why. */
bool write_all(int fd, Slice bytes);

/* Whether both lead to one regular file. */
bool is_same_file(const char *path, const char *other);

/* Whether it is a regular file with something in it. */
bool file_has_content(const char *path);

/* For a magic number of a few bytes. */
bool file_starts_with(const char *path, const char *magic);

/* Like mkdir -p, private to the user. */
bool make_folders(const char *path, Error *err);

/* The caller frees these. NULL if there is no home; nothing is created. */
char *state_path(const char *name);  /* $XDG_STATE_HOME/prowl/NAME */
char *config_path(const char *name); /* $XDG_CONFIG_HOME/prowl/NAME */

/* The caller frees these. The file need not exist. */
char *absolute_path(const char *path);
char *expand_home(const char *path);

/* Both of those, starting from `folder`, or from the current one if that is NULL. */
char *resolve_path(const char *folder, const char *path);

#endif
