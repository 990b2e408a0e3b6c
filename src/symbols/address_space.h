/* Where a process has its code. */
#ifndef PROWL_SYMBOLS_ADDRESS_SPACE_H
#define PROWL_SYMBOLS_ADDRESS_SPACE_H

#include "symbols/modules.h"

typedef struct {
    uint64_t start, end;
    uint64_t offset; /* in the file */
    CodeModule *module;
    CodeModule *generated; /* counts instead wherever its namer knows a body; may be NULL */
} Mapping;

/* In order, and apart. All zeros is empty; free it with array_free. */
typedef ARRAY(Mapping) AddressSpace;

/* Takes the place of whatever it overlaps. */
void space_map(AddressSpace *space, Mapping mapping);
AddressSpace space_copy(const AddressSpace *space);

/* NULL where nothing is mapped. */
const Mapping *space_find(const AddressSpace *space, uint64_t address);
Location space_locate(const AddressSpace *space, Modules *modules, uint64_t address);

/* Whether the kernel's name for a mapping is that of no file. */
bool is_generated_code(Slice path);

/* A line of /proc/PID/maps; false unless it is executable. Leaves the module and pid unset. */
bool parse_mapping(Slice line, Slice program, Mapping *where, MappedFile *file);

#endif
