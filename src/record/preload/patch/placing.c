/*
 * Every probe first ends the calls whose part of the stack is gone. So a tail call needs no probe,
 * and a missed exit spoils no count. It would spoil a time, so the callers of a function that may
 * end unseen get a probe where it returns to.
 */
#include "record/preload/patch/placing.h"

typedef struct {
    Survey *survey;
    Stubs *stubs;
    ARRAY(Displaced) cramped; /* these wait for an island until the rest have their room */
} Placer;

/* Steps with no target but the first, up to and with any padding. */
typedef struct {
    const CodeStep *first, *end;
} Block;

static bool is_movable(const CodeStep *step)
{
    return step->kind != STEP_FIXED && step->kind != STEP_TRAP && step->kind != STEP_ENDBR;
}

static uint64_t bytes_between(const CodeStep *first, const CodeStep *end)
{
    return first < end ? step_end(end - 1) - first->address : 0;
}

static Block block_from(const Survey *survey, const Body *body, const CodeStep *first)
{
    const CodeStep *limit = survey->steps.items + body->end_step, *end = first + 1;

    while (end < limit && !survey_has(survey, end->address, MARK_TARGET) &&
           (step_goes_on(end - 1) || end->kind == STEP_PADDING))
        end++;
    return (Block){ first + (first->kind == STEP_ENDBR), end };
}

/* NULL if it does not end in one. */
static const CodeStep *return_of(Block block)
{
    while (block.end > block.first && block.end[-1].kind == STEP_PADDING)
        block.end--;
    return block.end > block.first && block.end[-1].kind == STEP_RETURN ? block.end - 1 : NULL;
}

/* As few steps from `first` on as make room for a jump, or all that can move. */
static const CodeStep *reach_forward(const CodeStep *first, const CodeStep *end,
                                     const CodeStep *limit)
{
    while (end < limit && is_movable(end) && bytes_between(first, end) < JUMP_BYTES)
        end++;
    return end;
}

static Displaced around_return(Block block, const CodeStep *ret)
{
    Displaced steps = { .first = ret, .end = reach_forward(ret, ret, block.end) };

    while (steps.first > block.first && is_movable(steps.first - 1) &&
           bytes_between(steps.first, steps.end) < JUMP_BYTES)
        steps.first--;
    return steps;
}

static bool has_room(Displaced steps, uint64_t bytes)
{
    return bytes_between(steps.first, steps.end) >= bytes;
}

static void take_bytes(Survey *survey, uint64_t start, uint64_t end)
{
    for (uint64_t at = start; at < end; at++)
        survey_mark(survey, at, MARK_TAKEN);
}

static void displace(Placer *placer, Displaced steps)
{
    uint64_t start = steps.first->address;
    uint64_t end = steps.end[-1].kind == STEP_PADDING && !steps.island
                       ? MAX(start + JUMP_BYTES, steps.end[-1].address)
                       : step_end(steps.end - 1);

    take_bytes(placer->survey, start, end);
    stubs_displace(placer->stubs, steps);
    if (steps.function)
        survey_body_at(placer->survey, steps.function)->is_counted = true;
}

static void place(Placer *placer, Displaced steps)
{
    if (has_room(steps, JUMP_BYTES)) {
        displace(placer, steps);
    } else if (has_room(steps, SHORT_JUMP_BYTES)) {
        take_bytes(placer->survey, steps.first->address, steps.first->address + SHORT_JUMP_BYTES);
        array_push(&placer->cramped, steps);
    }
}

/* `head` says which probe the block should begin with, if any. */
static void place_in_block(Placer *placer, Block block, Displaced head)
{
    const CodeStep *ret = return_of(block);
    Displaced tail = ret ? around_return(block, ret) : (Displaced){ 0 };

    if (head.function || head.follows_leak) {
        head.first = block.first;
        head.end = reach_forward(block.first, block.first, block.end);
        if (ret && tail.first < head.end) {
            head.end = MAX(head.end, ret + 1);
            ret = NULL;
        }
        place(placer, head);
    }
    if (ret)
        place(placer, tail);
}

static bool may_count(const Body *body)
{
    return body->kind == BODY_FUNCTION && !body->doubt && !body->loops_to_entry;
}

/* Whether the call that this step makes, or passes on, may end with no probe. */
static bool leads_to_leak(const Survey *survey, const Body *from, const CodeStep *step)
{
    if (step->kind != STEP_CALL && step->kind != STEP_JUMP && step->kind != STEP_BRANCH)
        return step->kind == STEP_CALL_INDIRECT || step_is_import(survey, step);

    uint64_t target = step_target(step);

    if (target >= from->start && target < from->end)
        return step->kind == STEP_CALL && from->is_leaky;

    const Body *to = survey_body_at(survey, target);

    return !to || to->is_leaky;
}

static bool has_cramped_return(const Survey *survey, const Body *body)
{
    const CodeStep *end = survey->steps.items + body->end_step;

    for (Block block = { .end = survey->steps.items + body->first_step }; block.end < end;) {
        block = block_from(survey, body, block.end);

        const CodeStep *ret = return_of(block);

        if (ret && !has_room(around_return(block, ret), JUMP_BYTES))
            return true;
    }
    return false;
}

static bool passes_on_to_leak(const Survey *survey, const Body *body)
{
    for (size_t i = body->first_step; i < body->end_step; i++) {
        const CodeStep *step = &survey->steps.items[i];

        if (step->kind != STEP_CALL && step->kind != STEP_CALL_INDIRECT &&
            leads_to_leak(survey, body, step))
            return true;
    }
    return false;
}

static void find_leaks(const Survey *survey)
{
    enum { LONGEST_CHAIN_OF_TAIL_CALLS = 3 };

    for (size_t i = 0; i < survey->bodies.count; i++) {
        Body *body = &survey->bodies.items[i];

        body->is_leaky = body->kind == BODY_PLT || body->doubt || body->has_hidden_targets ||
                         has_cramped_return(survey, body);
    }
    for (int round = 0; round < LONGEST_CHAIN_OF_TAIL_CALLS; round++)
        for (Body *body = survey->bodies.items;
             body && body < survey->bodies.items + survey->bodies.count; body++)
            body->is_leaky = body->is_leaky || passes_on_to_leak(survey, body);
}

static void place_in_body(Placer *placer, const Body *body)
{
    const Survey *survey = placer->survey;
    const CodeStep *first = survey->steps.items + body->first_step;

    for (const CodeStep *step = first; step < survey->steps.items + body->end_step;) {
        Block block = block_from(survey, body, step);
        bool is_after_call =
            step > first && (step[-1].kind == STEP_CALL || step[-1].kind == STEP_CALL_INDIRECT);
        Displaced head = {
            .function = step == first && may_count(body) ? body->start : 0,
            .follows_leak = (is_after_call && leads_to_leak(survey, body, step - 1)) ||
                            survey_has(survey, step->address, MARK_LANDING_PAD),
        };

        /* A call that never returns may be followed by padding and the next function. */
        if (step->address >= body->end)
            return;
        place_in_block(placer, block, head);
        if (body->has_hidden_targets)
            return;
        step = block.end;
    }
}

static bool is_spare(const Survey *survey, const CodeStep *step, uint64_t address)
{
    const CodeStep *end = survey->steps.items + survey->steps.count;

    for (uint64_t at = address; at < address + JUMP_BYTES; at++) {
        step += at >= step_end(step);
        if (step == end || step->kind != STEP_PADDING || at < step->address ||
            survey_has(survey, at, MARK_TAKEN))
            return false;
    }

    const Body *body = survey_body_at(survey, address);

    return !body || (body->kind != BODY_PLT && !body->doubt && !body->has_hidden_targets);
}

/* 0 if there is none within a short jump. */
static uint64_t find_island(const Survey *survey, const CodeStep *near)
{
    uint64_t from = near->address + SHORT_JUMP_BYTES;
    const CodeStep *step = near, *end = survey->steps.items + survey->steps.count;

    while (step > survey->steps.items && from - step[-1].address <= -INT8_MIN)
        step--;
    for (; step < end && step_end(step) <= from + INT8_MAX; step++)
        for (uint64_t at = step->address; step->kind == STEP_PADDING && at < step_end(step); at++)
            if (is_spare(survey, step, at))
                return at;
    return 0;
}

static void place_cramped(Placer *placer, bool entries)
{
    for (size_t i = 0; i < placer->cramped.count; i++) {
        Displaced steps = placer->cramped.items[i];

        if ((steps.function != 0) != entries ||
            !(steps.island = find_island(placer->survey, steps.first)))
            continue;
        take_bytes(placer->survey, steps.island, steps.island + JUMP_BYTES);
        displace(placer, steps);
    }
}

static void finish_body(Placer *placer, Body *body)
{
    const Survey *survey = placer->survey;

    for (size_t i = body->first_step; !body->doubt && i < body->end_step; i++) {
        const CodeStep *step = &survey->steps.items[i];

        if (step_is_import(survey, step) && !survey_has(survey, step->address, MARK_TAKEN))
            stubs_redirect(placer->stubs, step);
    }
    if (body->kind == BODY_FUNCTION && !body->is_counted && !body->doubt)
        body->doubt = body->loops_to_entry ? "a loop begins at its first instruction"
                                           : "its entry has no room for a jump";
}

void place_probes(Survey *survey, Stubs *stubs)
{
    Placer placer = { .survey = survey, .stubs = stubs };

    find_leaks(survey);
    for (size_t i = 0; i < survey->bodies.count; i++)
        if (survey->bodies.items[i].kind != BODY_PLT && !survey->bodies.items[i].doubt)
            place_in_body(&placer, &survey->bodies.items[i]);
    place_cramped(&placer, true);
    place_cramped(&placer, false);
    for (size_t i = 0; i < survey->bodies.count; i++)
        finish_body(&placer, &survey->bodies.items[i]);
    array_free(&placer.cramped);
}
