/* Finds source files, which a profile names as they were on the machine that built the program. */
#ifndef PROWL_USER_SOURCES_H
#define PROWL_USER_SOURCES_H

/*
 * The path as it is, or else its longest tail that names a regular file below the current folder.
 * NULL if there is none; the caller frees it.
 */
char *find_source(const char *recorded);

#endif
