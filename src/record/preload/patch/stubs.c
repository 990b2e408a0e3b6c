#include "record/preload/patch/stubs.h"

#define EMIT(stubs, ...) \
    emit(stubs, (const uint8_t[]){ __VA_ARGS__ }, sizeof((const uint8_t[]){ __VA_ARGS__ }))

enum { CALL = 0xe8, JUMP = 0xe9, SHORT_JUMP = 0xeb, IDLE_PREFIX = 0x67, INT3 = 0xcc };
enum { STUB_ALIGNMENT = 16 };

static void emit(Stubs *stubs, const uint8_t *bytes, size_t count)
{
    array_reserve(&stubs->code, stubs->code.count + count);
    memcpy(stubs->code.items + stubs->code.count, bytes, count);
    stubs->code.count += count;
}

static void store_distance(uint8_t *field, uint64_t from, uint64_t to)
{
    uint32_t distance = (uint32_t)(to - from);

    memcpy(field, &distance, sizeof distance);
}

/* Ends an instruction with the distance to a place in the stubs. */
static void emit_own(Stubs *stubs, uint64_t offset)
{
    EMIT(stubs, 0, 0, 0, 0);
    store_distance(array_last(&stubs->code) - 3, stubs->code.count, offset);
}

/* The same for a place in the module. */
static void emit_address(Stubs *stubs, uint64_t address)
{
    array_push(&stubs->fixups, (PlanFixup)stubs->code.count);
    emit_own(stubs, address);
}

static uint32_t place_of(const Stubs *stubs, uint64_t address)
{
    return (uint32_t)(address - stubs->survey->start);
}

/* Of all that is emitted next. */
static void note_origin(Stubs *stubs, uint32_t place, uint8_t pushed)
{
    array_push(&stubs->origins,
               (PlanOrigin){ (uint32_t)stubs->code.count, place, .pushed = pushed });
}

/* Of the one instruction that is emitted next. A run of copies needs only one. */
static void note_step(Stubs *stubs, uint64_t address)
{
    PlanOrigin origin = { (uint32_t)stubs->code.count, place_of(stubs, address),
                          .keeps_step = true };
    const PlanOrigin *last = stubs->origins.count ? array_last(&stubs->origins) : NULL;

    if (!last || !last->keeps_step || origin.offset - last->offset != origin.place - last->place)
        array_push(&stubs->origins, origin);
}

static void emit_argument(Stubs *stubs, uint64_t address)
{
    EMIT(stubs, 0x0f, 0x1f, 0x05); /* nopl ADDRESS(%rip) */
    emit_address(stubs, address);
}

static void emit_probe(Stubs *stubs, ProbeKind kind, uint64_t address)
{
    uint32_t place = kind == PROBE_IMPORT ? ORIGIN_IMPORT : place_of(stubs, address);

    note_origin(stubs, place, 0);
    EMIT(stubs, 0x48, 0x8d, 0x64, 0x24, (uint8_t)-RED_ZONE_BYTES); /* lea -128(%rsp), %rsp */
    note_origin(stubs, place, RED_ZONE_BYTES);
    EMIT(stubs, 0xff, 0x15); /* call *THUNK(%rip) */
    emit_own(stubs, kind * sizeof(uint64_t));
    note_origin(stubs, place, 0);
    if (kind != PROBE_LEAVE)
        emit_argument(stubs, address);
}

static uint32_t begin_stub(Stubs *stubs)
{
    while (stubs->code.count % STUB_ALIGNMENT)
        EMIT(stubs, INT3);
    return (uint32_t)stubs->code.count;
}

/* One for each slot, named after the first step that uses it. */
static uint32_t import_stub(Stubs *stubs, const CodeStep *step)
{
    uint64_t slot = step_target(step);

    if (!map_get(&stubs->import_stubs, slot)) {
        map_put(&stubs->import_stubs, slot, begin_stub(stubs));
        emit_probe(stubs, PROBE_IMPORT, step->address);
        emit_argument(stubs, slot);
        EMIT(stubs, 0xff, 0x25); /* jmp *SLOT(%rip) */
        emit_address(stubs, slot);
    }
    return map_get(&stubs->import_stubs, slot);
}

void stubs_begin(Stubs *stubs, const Survey *survey)
{
    *stubs = (Stubs){ .survey = survey };
    array_resize(&stubs->code, PROBE_KINDS * sizeof(uint64_t));
    for (size_t i = 0; i < survey->steps.count; i++)
        if (step_is_import(survey, &survey->steps.items[i]))
            import_stub(stubs, &survey->steps.items[i]);
}

static int compare_origins(const void *left, const void *right)
{
    return ORDER(((const PlanOrigin *)left)->offset, ((const PlanOrigin *)right)->offset);
}

static void emit_origins(Stubs *stubs, const PlanOrigin *origins, size_t count)
{
    if (count)
        emit(stubs, (const uint8_t *)origins, count * sizeof *origins);
}

void stubs_finish(Stubs *stubs)
{
    array_sort(&stubs->islands, compare_origins);
    begin_stub(stubs);
    emit_origins(stubs, stubs->origins.items, stubs->origins.count);
    emit_origins(stubs, stubs->islands.items, stubs->islands.count);
}

void stubs_free(Stubs *stubs)
{
    array_free(&stubs->code);
    array_free(&stubs->fixups);
    array_free(&stubs->patches);
    array_free(&stubs->origins);
    array_free(&stubs->islands);
    map_free(&stubs->import_stubs);
}

/* Pushes it as the call would have, and changes no register or flag. */
static void emit_return_address(Stubs *stubs, const CodeStep *call)
{
    uint32_t place = place_of(stubs, call->address);

    note_origin(stubs, place, 0);
    EMIT(stubs, 0x50); /* push %rax */
    note_origin(stubs, place, 8);
    EMIT(stubs, 0x50);
    note_origin(stubs, place, 16);
    EMIT(stubs, 0x48, 0x8d, 0x05); /* lea ADDRESS(%rip), %rax */
    emit_address(stubs, step_end(call));
    EMIT(stubs, 0x48, 0x89, 0x44, 0x24, 0x08, 0x58); /* mov %rax, 8(%rsp); pop %rax */
    note_origin(stubs, place, 8);
}

static void emit_copy(Stubs *stubs, const CodeStep *step)
{
    enum { FROM_CALL_TO_JUMP = 0x30 };
    size_t start = stubs->code.count;

    emit(stubs, survey_bytes(stubs->survey, step->address), step->length);
    if (step->kind == STEP_CALL_INDIRECT)
        stubs->code.items[start + step->modrm_at] ^= FROM_CALL_TO_JUMP;
    if (step->rip_at) {
        array_push(&stubs->fixups, (PlanFixup)(start + step->rip_at));
        store_distance(stubs->code.items + start + step->rip_at, stubs->code.count,
                       step_target(step));
    }
}

/* The condition is the low half of the byte before the distance, which has four bytes or one. */
static uint8_t condition_of(const Survey *survey, const CodeStep *step)
{
    const uint8_t *end = survey_bytes(survey, step->address) + step->length;

    return (step->length >= 6 ? end[-5] : end[-2]) & 0x0f;
}

static void emit_step(Stubs *stubs, const CodeStep *step)
{
    if (step->kind == STEP_RETURN)
        emit_probe(stubs, PROBE_LEAVE, step->address);
    if (step->kind == STEP_CALL || step->kind == STEP_CALL_INDIRECT)
        emit_return_address(stubs, step);
    else
        note_step(stubs, step->address);
    if (step_is_import(stubs->survey, step)) {
        EMIT(stubs, JUMP);
        emit_own(stubs, import_stub(stubs, step));
    } else if (step->kind == STEP_BRANCH) {
        EMIT(stubs, 0x0f, 0x80 | condition_of(stubs->survey, step));
        emit_address(stubs, step_target(step));
    } else if (step->kind == STEP_CALL || step->kind == STEP_JUMP) {
        EMIT(stubs, JUMP);
        emit_address(stubs, step_target(step));
    } else if (step->kind != STEP_PADDING && step->kind != STEP_NOP) {
        emit_copy(stubs, step);
    }
}

static PlanPatch *add_patch(Stubs *stubs, uint64_t address, uint8_t length)
{
    PlanPatch patch = { .address = address, .length = length };

    memcpy(patch.before, survey_bytes(stubs->survey, address), length);
    array_push(&stubs->patches, patch);
    return array_last(&stubs->patches);
}

static void patch_to_stub(PlanPatch *patch, uint8_t opcode, uint32_t stub)
{
    patch->after[0] = IDLE_PREFIX;
    patch->after[patch->length - JUMP_BYTES] = opcode;
    store_distance(patch->after + patch->length - 4, patch->address + patch->length, stub);
    patch->leads_to_stub = true;
}

void stubs_displace(Stubs *stubs, Displaced displaced)
{
    const CodeStep *last = displaced.end - 1;
    uint64_t start = displaced.first->address;
    uint32_t stub = begin_stub(stubs);

    if (displaced.function)
        emit_probe(stubs, PROBE_ENTER, displaced.function);
    else if (displaced.follows_leak)
        emit_probe(stubs, PROBE_RETURN, start);
    for (const CodeStep *step = displaced.first; step <= last; step++)
        emit_step(stubs, step);
    if (step_goes_on(last) && last->kind != STEP_CALL && last->kind != STEP_CALL_INDIRECT) {
        note_step(stubs, step_end(last));
        EMIT(stubs, JUMP);
        emit_address(stubs, step_end(last));
    }
    patch_to_stub(add_patch(stubs, displaced.island ? displaced.island : start, JUMP_BYTES), JUMP,
                  stub);
    if (displaced.island) {
        PlanPatch *patch = add_patch(stubs, start, SHORT_JUMP_BYTES);

        array_push(&stubs->islands, (PlanOrigin){ .offset = place_of(stubs, displaced.island),
                                                  .place = place_of(stubs, start) });
        patch->after[0] = SHORT_JUMP;
        patch->after[1] = (uint8_t)(displaced.island - start - SHORT_JUMP_BYTES);
    }
}

void stubs_redirect(Stubs *stubs, const CodeStep *step)
{
    uint32_t stub = import_stub(stubs, step);

    if (step->kind == STEP_JUMP_INDIRECT)
        patch_to_stub(add_patch(stubs, step->address, JUMP_BYTES), JUMP, stub);
    else if (step->length == MOST_PATCH_BYTES)
        patch_to_stub(add_patch(stubs, step->address, step->length), CALL, stub);
}
