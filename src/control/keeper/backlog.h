/* The newest bytes of a stream, and how far their reader has come. A flood drops the oldest. */
#ifndef PROWL_CONTROL_KEEPER_BACKLOG_H
#define PROWL_CONTROL_KEEPER_BACKLOG_H

#include "util/text.h"

enum { BACKLOG_BYTES = 256 << 10 };

/* All zeros is empty. */
typedef struct {
    Text bytes;
    size_t taken;
} Backlog;

static inline void backlog_add(Backlog *backlog, Slice bytes)
{
    text_add(&backlog->bytes, bytes);
    if (backlog->bytes.count <= 2 * BACKLOG_BYTES)
        return;

    size_t dropped = backlog->bytes.count - BACKLOG_BYTES;
    memmove(backlog->bytes.items, backlog->bytes.items + dropped, BACKLOG_BYTES);
    backlog->bytes.count = BACKLOG_BYTES;
    backlog->taken -= MIN(backlog->taken, dropped);
}

static inline Slice backlog_unread(const Backlog *backlog)
{
    return slice_tail(text_slice(&backlog->bytes), backlog->taken);
}

#endif
