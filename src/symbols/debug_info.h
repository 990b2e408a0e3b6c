/* Inlined functions, files and lines, from DWARF. */
#ifndef PROWL_SYMBOLS_DEBUG_INFO_H
#define PROWL_SYMBOLS_DEBUG_INFO_H

#include <elfutils/libdw.h>

#include "symbols/place.h"

typedef struct DebugInfo DebugInfo;

/* Borrows `dwarf`; NULL gives an index that knows nothing. */
DebugInfo *debug_info_new(Dwarf *dwarf);
void debug_info_free(DebugInfo *info);

/* Appends nothing if no function is described there. */
void debug_info_find(DebugInfo *info, uint64_t address, Places *places);

#endif
