#include "record/mono/agent/events/requests.h"

#include <zlib.h>

#include "record/agent/control.h"

enum { MOST_WITH_QUERY = 5000, MOST_NAMES = 10000, SLOTS = 1 << 14 };

static uint32_t hashes[SLOTS]; /* 0 is an empty slot */
static size_t name_count;

/* Whether the name is known, or has become so because there are fewer than `most`. */
static bool admit(Slice name, size_t most)
{
    uint32_t hash = (uint32_t)crc32_z(0, (const Bytef *)name.data, name.length) | 1U << 31;
    size_t slot = hash % SLOTS;

    while (hashes[slot] && hashes[slot] != hash)
        slot = (slot + 1) % SLOTS;
    if (!hashes[slot] && name_count < most) {
        hashes[slot] = hash;
        name_count++;
    }
    return hashes[slot];
}

Slice request_name(Slice name)
{
    const char *query = memchr(name.data, '?', name.length);
    Slice path = query ? slice_head(name, (size_t)(query - name.data)) : name;

    if (agent_options.keep_arguments && admit(name, MOST_WITH_QUERY))
        return name;
    return admit(path, MOST_NAMES) ? path : slice_of("[other requests]");
}
