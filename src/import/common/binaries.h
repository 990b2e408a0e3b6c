/* Turns addresses into frames, for the files that list their binaries and hold no names. */
#ifndef PROWL_IMPORT_COMMON_BINARIES_H
#define PROWL_IMPORT_COMMON_BINARIES_H

#include "model/builder.h"
#include "symbols/modules.h"

/* Set `out` and zero the rest. */
typedef struct {
    Builder *out;
    Modules modules;
    bool shows_addresses; /* where there is no file; else all such code is one unknown function */
    int64_t time;         /* of the sample being named, on the clock of generated code */
    ARRAY(Map) sites;     /* for each module, after one for no module: 1 + an index into `frames` */
    ARRAY(FrameId) frames; /* those of each address, outermost first, and then 0 */
    Places places;
} Binaries;

void binaries_free(Binaries *binaries);

/* Adds the function there, and those that are inlined in it. */
StackId binaries_extend(Binaries *binaries, StackId parent, Location location, bool is_sampled);

/* Of each file that was needed and was not to be had. The reader knows the `cure`. */
void binaries_warn(const Binaries *binaries, const char *cure);

FunctionId function_of_place(Builder *out, ModuleId module, const Place *place, Language language);

#endif
