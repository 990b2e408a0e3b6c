#include "record/preload/agent/calls/stub_frames.h"

#include <dlfcn.h>
#include <dwarf.h>

#include "record/agent/containers.h"
#include "record/preload/agent/interpose.h"
#include "util/search.h"

/* An unwinder may be walking the list, so an entry is never used again. */
typedef struct PatchedCode {
    _Atomic(struct PatchedCode *) next;
    uintptr_t code, code_bytes, stubs, stub_bytes;
    const PlanOrigin *origins, *islands;
    size_t origin_count, island_count;
} PatchedCode;

static _Atomic(PatchedCode *) patched;

bool stub_frames_add(const PlanHead *plan, uintptr_t bias, const uint8_t *stubs)
{
    static Pool pool;
    PatchedCode *entry = pool_take(&pool, sizeof *entry);

    if (!entry)
        return false;
    entry->code = bias + plan->code_start;
    entry->code_bytes = plan->code_end - plan->code_start;
    entry->island_count = plan->island_count;
    entry->islands = (const PlanOrigin *)(stubs + plan->stub_bytes) - plan->island_count;
    entry->origin_count = plan->origin_count;
    entry->origins = entry->islands - plan->origin_count;
    entry->stubs = (uintptr_t)stubs;
    entry->stub_bytes = (uintptr_t)entry->origins - entry->stubs;
    entry->next = patched;
    patched = entry;
    return true;
}

void stub_frames_remove(const uint8_t *stubs)
{
    _Atomic(PatchedCode *) *link = &patched;

    while (*link && (*link)->stubs != (uintptr_t)stubs)
        link = &(*link)->next;
    if (*link)
        *link = (*link)->next;
}

#if defined(__x86_64__) && defined(DLFO_EH_SEGMENT_TYPE)

enum { STACK_POINTER = 7, RETURN_ADDRESS = 16 }; /* as DWARF numbers them */

/* The frame's address only tells it from its neighbours, so it lies where no other can. */
enum { FRAME_BIAS = 4 };

/* An .eh_frame_hdr and an .eh_frame, for a single address. */
typedef struct __attribute__((packed, aligned(8))) {
    uint8_t header[4];
    uint64_t frames;
    uint32_t count;
    uint64_t indexed_start, indexed_description;

    uint32_t common_length, common_id;
    uint8_t common[16];

    uint32_t length, common_distance;
    uint64_t start, size;
    uint8_t rules[12];
    uint64_t origin;
    uint32_t padding, end;
} UnwindTable;

#define BYTES_BETWEEN(from, to) (offsetof(UnwindTable, to) - offsetof(UnwindTable, from))

static void fill_table(UnwindTable *table, uintptr_t address, uintptr_t origin, unsigned pushed)
{
    unsigned frame = pushed + FRAME_BIAS;

    /* clang-format off */
    *table = (UnwindTable){
        .header = { 1, DW_EH_PE_udata8, DW_EH_PE_udata4, DW_EH_PE_udata8 },
        .frames = (uintptr_t)table + offsetof(UnwindTable, common_length),
        .count = 1,
        .indexed_start = address,
        .indexed_description = (uintptr_t)table + offsetof(UnwindTable, length),
        .common_length = BYTES_BETWEEN(common_id, length),
        .common = { 1, 'z', 'R', 'S', 0, /* the version; S is for a signal's frame */
                    1, 0x80 - FRAME_BIAS, /* the units of code, and of data in LEB128 */
                    RETURN_ADDRESS, 1, DW_EH_PE_absptr },
        .length = BYTES_BETWEEN(common_distance, end),
        .common_distance = BYTES_BETWEEN(common_length, common_distance),
        .start = address,
        .size = 1,
        .rules = { 0, /* no further data */
                   DW_CFA_def_cfa, STACK_POINTER, (uint8_t)(frame | 0x80), (uint8_t)(frame >> 7),
                   DW_CFA_val_offset, STACK_POINTER, 1,
                   DW_CFA_val_expression, RETURN_ADDRESS, 1 + sizeof origin, DW_OP_const8u },
        .origin = origin,
    };
    /* clang-format on */
}

static bool begins_by(const void *origin, const void *offset)
{
    return ((const PlanOrigin *)origin)->offset <= *(const uintptr_t *)offset;
}

static const PlanOrigin *origin_by(uintptr_t offset, const PlanOrigin *origins, size_t count)
{
    size_t before = count_before(&offset, origins, count, sizeof *origins, begins_by);

    return before ? &origins[before - 1] : NULL;
}

/* NULL unless the address is in a patch's code. */
static const PlanOrigin *origin_of(const PatchedCode *code, uintptr_t address)
{
    if (address - code->stubs < code->stub_bytes)
        return origin_by(address - code->stubs, code->origins, code->origin_count);

    uintptr_t offset = address - code->code;
    const PlanOrigin *island =
        offset < code->code_bytes ? origin_by(offset, code->islands, code->island_count) : NULL;

    return island && island->offset == offset ? island : NULL;
}

/* Stands for the function that an import is on its way to. */
static void imported_function(void)
{
}

static UnwindTable *describe(const PatchedCode *code, const PlanOrigin *origin, uintptr_t address)
{
    /* A handler may unwind while the unwinder that it interrupted still reads its table. */
    enum { TABLES = 2 };
    static PER_THREAD UnwindTable tables[TABLES];
    static PER_THREAD unsigned turn;

    UnwindTable *table = &tables[turn++ % TABLES];
    uintptr_t place =
        origin->place == ORIGIN_IMPORT ? (uintptr_t)imported_function : code->code + origin->place;

    if (origin->keeps_step)
        place += address - code->stubs - origin->offset;
    fill_table(table, address, place, origin->pushed);
    return table;
}

DEFINE_NEXT(_dl_find_object)

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORTED int _dl_find_object(void *address, struct dl_find_object *result)
{
    find__dl_find_object();
    for (const PatchedCode *code = patched; code; code = code->next) {
        const PlanOrigin *origin = origin_of(code, (uintptr_t)address);

        if (origin && next__dl_find_object((void *)code->code, result) == 0) {
            result->dlfo_eh_frame = describe(code, origin, (uintptr_t)address);
            return 0;
        }
    }
    return next__dl_find_object(address, result);
}

#endif
