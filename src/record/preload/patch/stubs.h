/* Writes the machine code of a plan: the stubs, and the jumps that lead to them. */
#ifndef PROWL_RECORD_PRELOAD_PATCH_STUBS_H
#define PROWL_RECORD_PRELOAD_PATCH_STUBS_H

#include "record/preload/patch/survey.h"

enum { JUMP_BYTES = 5, SHORT_JUMP_BYTES = 2 };

typedef struct {
    const Survey *survey;
    ARRAY(uint8_t) code;
    ARRAY(PlanFixup) fixups;
    ARRAY(PlanPatch) patches;
    ARRAY(PlanOrigin) origins, islands;
    Map import_stubs; /* offsets, by slot */
} Stubs;

/* Steps that a jump displaces. Only the last may be a call, so that it returns where it did. */
typedef struct {
    const CodeStep *first, *end;
    uint64_t island;   /* spare bytes nearby for the jump, if there is room for only a short one */
    uint64_t function; /* if it begins with this one's entry */
    bool follows_leak; /* it begins with PROBE_RETURN */
} Displaced;

void stubs_begin(Stubs *stubs, const Survey *survey);

/* Puts the origins after the code. */
void stubs_finish(Stubs *stubs);
void stubs_free(Stubs *stubs);

/* A ret among the steps gets its probe too. */
void stubs_displace(Stubs *stubs, Displaced displaced);

/* Leads a step that is an import past its probe, in place. */
void stubs_redirect(Stubs *stubs, const CodeStep *step);

#endif
