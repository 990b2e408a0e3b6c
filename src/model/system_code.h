/*
 * How each language's runtime and standard library show in a profile: lists of patterns that end
 * with NULL. A star at a pattern's start or end stands for any text.
 */
#ifndef PROWL_MODEL_SYSTEM_CODE_H
#define PROWL_MODEL_SYSTEM_CODE_H

#include "util/slice.h"
#include "util/terms.h"

/* Any list may be NULL. */
typedef struct {
    const char *const *sources; /* the language's files, the user's too */
    const char *const *files;   /* those of its standard library */
    const char *const *names;   /* its functions, for when neither file nor module tells */
} SystemCode;

extern const SystemCode system_code[LANGUAGE_KINDS];

/* Where shared libraries are the system's. */
extern const char *const system_folders[];

/* File names in lower case, of modules that are the system's wherever they lie. */
extern const char *const system_modules[];

/* Programs that only run the pages of an ASP.NET site. */
extern const char *const web_hosts[];

/* Library code that is compiled into a user's binary. C++ programs use the crates' names too. */
extern const char *const embedded_names[], *const rust_crates[];

/* System functions that only start a program or a thread. */
extern const char *const starter_names[];

/* Frames of .NET's runtime, which is shipped without symbols. */
extern const char *const bare_runtime_names[];

/* Where a server's first thread stays until the server is told to stop. */
extern const char *const host_names[];
extern const char *const keyboard_names[];

/* Where Linux takes an interrupt. */
extern const char *const interrupt_names[];

/* Where a garbage collector starts its work. */
extern const char *const collector_names[];

/* Other people's packages inside a standard library's folder. */
extern const char *const package_folders[];

bool matches_any(Slice text, const char *const *patterns);

#endif
