/*
 * Finds separate debug files on this machine. libdw's own search ends by asking the debuginfod
 * servers that the environment names, which tells them what is being profiled.
 */
#ifndef PROWL_SYMBOLS_DEBUG_FILE_H
#define PROWL_SYMBOLS_DEBUG_FILE_H

#include <elfutils/libdwfl.h>

/* A find_debuginfo callback. */
int debug_file_find(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
                    const char *path, const char *link, GElf_Word crc, char **found);

#endif
