/* Where a thread waits, and what that says about the wait. */
#ifndef PROWL_RECORD_WAITS_SITE_H
#define PROWL_RECORD_WAITS_SITE_H

#include "record/waits/look.h"
#include "symbols/address_space.h"
#include "symbols/namer.h"

/* All zeros is none. */
typedef struct {
    uint64_t key; /* the same for the same stack */
    Backtrace trace;
    bool whole, is_managed;
    size_t user_frames;
    ThreadActivity activity;
    Expectancy expectancy;
    pid_t holder;
} WaitSite;

/* Replaces what `site` holds. */
void site_read(WaitSite *site, const Look *look, const AddressSpace *space, Modules *modules,
               ThreadMoment moment);
void site_copy(WaitSite *to, const WaitSite *from);
void site_free(WaitSite *site);

#endif
