/*
 * Names addresses from the binaries in a profile's copy of /proc/PID/maps.
 *
 * These profiles have no build ids. Whether a file is still the one that ran shows in how it was
 * mapped, and in whether the profile's addresses fit its instructions. So a reader passes over them
 * twice: mapped_check for each, mapped_choose_files, and then mapped_call for each.
 */
#ifndef PROWL_IMPORT_GPERFTOOLS_MAPPED_H
#define PROWL_IMPORT_GPERFTOOLS_MAPPED_H

#include "import/common/binaries.h"
#include "import/importer.h"
#include "symbols/address_space.h"

typedef struct {
    Binaries binaries;
    AddressSpace space;
    ARRAY(struct MatchEvidence) evidence; /* for each module */
    Map checked;                          /* addresses */
} Mapped;

/* --elf takes the place of the file with its name, or else of the program. Close it either way. */
bool mapped_open(Mapped *mapped, Slice maps, const Source *in, Builder *out,
                 const ImportOptions *options, Error *err);
void mapped_close(Mapped *mapped);

/* An address is either that of the instruction which was sampled, or one that a call returns to. */
void mapped_check(Mapped *mapped, uint64_t address, bool is_sampled);
void mapped_choose_files(Mapped *mapped);
StackId mapped_call(Mapped *mapped, StackId parent, uint64_t address, bool is_sampled);

#endif
