/* Names addresses from the binaries in a profile's copy of /proc/PID/maps. */
#ifndef PROWL_IMPORT_GPERFTOOLS_MAPPED_H
#define PROWL_IMPORT_GPERFTOOLS_MAPPED_H

#include "import/importer.h"
#include "symbols/address_space.h"

typedef struct {
    Builder *out;
    Modules modules;
    AddressSpace space;
    Places places;
    Map by_address;        /* 1 + an index into `frames` */
    ARRAY(FrameId) frames; /* those of each address, outermost first, and then 0 */
} Mapped;

/* --elf takes the place of the file with its name, or else of the program. Close it either way. */
bool mapped_open(Mapped *mapped, Slice maps, const Source *in, Builder *out,
                 const ImportOptions *options, Error *err);
void mapped_close(Mapped *mapped);

/* Adds the frames at an address, which for a caller is one less than the return address. */
StackId mapped_call(Mapped *mapped, StackId parent, uint64_t address);

#endif
