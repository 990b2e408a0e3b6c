#include "record/agent/calls/slow_calls.h"

#include <string.h>

#include "record/agent/ticks.h"
#include "util/memory.h"

enum { MOST_PARTS_IN_CALL = 10000, MOST_PARTS_IN_BATCH = 5 * MOST_PARTS_IN_CALL };

/* In ticks: a call that is no longer has no chance. */
static _Atomic int64_t bars[MOST_SLOW_NAMES];
static _Atomic uint32_t met;

/* The longest durations that a period has had, in no order. */
typedef struct {
    uint16_t period;
    uint32_t count, shortest;
    int64_t durations[MOST_SLOW_KEPT];
} Leaders;

static Leaders leaders[MOST_SLOW_NAMES];
static _Atomic uint16_t leading_period;

/* NULL if the node has no part from `first` on. */
static SlowPart *part_of(const WatchedCalls *watched, const ContextNode *node, uint32_t first)
{
    return node->part >= first && node->part < watched->parts.count &&
                   watched->parts.items[node->part].node == node
               ? &watched->parts.items[node->part]
               : NULL;
}

/* Of a recursion, only the outermost call is watched. */
static void begin_call(WatchedCalls *watched, uintptr_t function, int wish, size_t depth)
{
    for (size_t i = 0; i < watched->count; i++)
        if (watched->open[i].function == function)
            return;
    if (watched->count == LENGTH(watched->open))
        return;
    if (watched->count == 0)
        watched->parts.count = 0;
    if (!(atomic_load_explicit(&met, memory_order_relaxed) >> wish & 1))
        met |= 1U << wish;
    watched->open[watched->count] =
        (WatchedCall){ function, depth, (uint32_t)watched->parts.count, wish, false };
    count_after_store(&watched->count);
}

__attribute__((noinline)) void slow_enter(WatchedCalls *watched, uintptr_t function,
                                          ContextNode *node, size_t depth)
{
    int wish = slow_wish_for(function);

    if (wish != NO_WISH)
        begin_call(watched, function, wish, depth);
    if (watched->count == 0)
        return;

    WatchedCall *call = &watched->open[watched->count - 1];

    if (part_of(watched, node, call->first_part))
        return;

    SlowPart part = { node, .outer = part_of(watched, node, 0) ? node->part : UINT32_MAX };

    if (watched->parts.count - call->first_part < MOST_PARTS_IN_CALL &&
        list_push(&watched->parts, part))
        node->part = (uint32_t)watched->parts.count - 1;
    else
        call->is_cut = true;
}

static uint32_t count_longer(const SlowCalls *kept, int wish, int64_t duration)
{
    uint32_t count = 0;

    for (size_t i = 0; i < kept->calls.count; i++)
        count += kept->calls.items[i].wish == wish && kept->calls.items[i].duration > duration;
    return count;
}

/* Leaves the wish its `most` longest calls. */
static void thin(SlowCalls *kept, int wish, uint32_t most)
{
    int64_t bar = 0;
    size_t count = 0;

    for (int64_t step = INT64_C(1) << 62; step; step /= 2)
        bar += count_longer(kept, wish, bar + step - 1) >= most ? step : 0;

    uint32_t ties = most - count_longer(kept, wish, bar);

    kept->bars[wish] = bar;
    kept->counts[wish] = MIN(kept->counts[wish], most);
    kept->parts.count = 0;
    for (size_t i = 0; i < kept->calls.count; i++) {
        SlowCall call = kept->calls.items[i];

        if (call.wish == wish && (call.duration < bar || (call.duration == bar && ties == 0)))
            continue;
        ties -= call.wish == wish && call.duration == bar;
        memmove(kept->parts.items + kept->parts.count, kept->parts.items + call.first_part,
                call.part_count * sizeof(SlowPart));
        call.first_part = (uint32_t)kept->parts.count;
        kept->parts.count += call.part_count;
        kept->calls.items[count++] = call;
    }
    kept->calls.count = count;
}

/*
 * Of the wishes with several calls, the one that takes the most room gives way. False if none can.
 */
static bool make_room(SlowCalls *kept, size_t parts)
{
    while (kept->parts.count + parts > MOST_PARTS_IN_BATCH) {
        size_t taken[MOST_SLOW_NAMES] = { 0 };
        int fullest = 0;

        for (size_t i = 0; i < kept->calls.count; i++) {
            SlowCall call = kept->calls.items[i];

            taken[call.wish] += kept->counts[call.wish] > 1 ? call.part_count : 0;
        }
        for (int wish = 1; wish < MOST_SLOW_NAMES; wish++)
            fullest = taken[wish] > taken[fullest] ? wish : fullest;
        if (kept->counts[fullest] < 2)
            return false;
        thin(kept, fullest, kept->counts[fullest] / 2);
    }
    return list_room(&kept->parts, parts) && list_room(&kept->calls, 1);
}

static void keep(SlowCalls *kept, const WatchedCalls *watched, WatchedCall call, int64_t duration)
{
    uint32_t count = (uint32_t)watched->parts.count - call.first_part;
    uint32_t most = slow_calls_kept(slow_wish(call.wish));
    int64_t end = clock_now();

    if (kept->counts[call.wish] >= 2 * most)
        thin(kept, call.wish, most);
    if (!make_room(kept, count))
        return;

    SlowPart *parts = kept->parts.items + kept->parts.count;

    for (uint32_t i = 0; i < count; i++) {
        SlowPart part = watched->parts.items[call.first_part + i];
        const ContextNode *caller = part.node->parent;

        part.self = part.timing.sum;
        parts[i] = part;
        if (caller && part_of(watched, caller, call.first_part))
            parts[caller->part - call.first_part].self -= part.timing.sum;
    }
    kept->calls.items[kept->calls.count++] =
        (SlowCall){ end, duration, (uint32_t)kept->parts.count, count, call.wish, call.is_cut };
    kept->parts.count += count;
    kept->counts[call.wish]++;
}

static void pass_parts_out(WatchedCalls *watched, WatchedCall inner, WatchedCall *outer)
{
    SlowPart *parts = watched->parts.items;
    uint32_t end = inner.first_part;

    outer->is_cut |= inner.is_cut;
    for (size_t i = inner.first_part; i < watched->parts.count; i++) {
        SlowPart part = parts[i];

        if (part.outer >= outer->first_part && part.outer < inner.first_part) {
            timing_merge(&parts[part.outer].timing, &part.timing);
            part.node->part = part.outer;
        } else if (end - outer->first_part < MOST_PARTS_IN_CALL) {
            parts[part.node->part = end++] = part;
        } else {
            part.node->part = part.outer;
            outer->is_cut = true;
        }
    }
    watched->parts.count = end;
}

__attribute__((noinline)) void slow_leave(WatchedCalls *watched, ContextNode *node, size_t depth,
                                          int64_t duration, SlowCalls *kept)
{
    WatchedCall call = watched->open[watched->count - 1];
    SlowPart *part = part_of(watched, node, call.first_part);
    Timing timing = timing_of(duration);
    sigset_t signals;

    /* Once the trees are full, one node stands for all that is beneath it. */
    if (part && node->key.kind != KEY_OVERFLOW)
        timing_merge(&part->timing, &timing);
    if (depth > call.depth)
        return;
    watched->count = depth == call.depth ? watched->count - 1 : 0;
    if (depth == call.depth && part && duration > kept->bars[call.wish] &&
        duration > atomic_load_explicit(&bars[call.wish], memory_order_relaxed)) {
        hold_signals(&signals);
        keep(kept, watched, call, duration);
        release_signals(&signals);
    }
    if (watched->count)
        pass_parts_out(watched, call, &watched->open[watched->count - 1]);
}

void slow_clear(SlowCalls *kept)
{
    kept->calls.count = kept->parts.count = 0;
    memset(kept->counts, 0, sizeof kept->counts);
    memset(kept->bars, 0, sizeof kept->bars);
}

void slow_begin_period(uint16_t period)
{
    if (atomic_exchange(&leading_period, period) == period)
        return;
    for (size_t wish = 0; wish < MOST_SLOW_NAMES; wish++)
        bars[wish] = 0;
}

static int64_t bar_of(const Leaders *best, const SlowWish *wish)
{
    return best->count == slow_calls_kept(wish) ? best->durations[best->shortest] : wish->least;
}

/* False if it is too short for that. */
static bool join_leaders(Leaders *best, const SlowWish *wish, int64_t duration)
{
    if (duration <= bar_of(best, wish))
        return false;
    best->durations[best->count < slow_calls_kept(wish) ? best->count++ : best->shortest] =
        duration;
    for (uint32_t i = best->shortest = 0; i < best->count; i++)
        if (best->durations[i] < best->durations[best->shortest])
            best->shortest = i;
    return true;
}

void slow_sift(SlowCalls *kept, uint16_t period, double tick_length)
{
    size_t count = 0;

    for (size_t i = 0; i < kept->calls.count; i++) {
        SlowCall *call = &kept->calls.items[i];
        Leaders *best = &leaders[call->wish];

        if (best->period != period)
            best->count = 0;
        best->period = period;
        call->duration = ticks_scaled(call->duration, tick_length);
        if (!join_leaders(best, slow_wish(call->wish), call->duration))
            call->duration = -1;
    }
    for (size_t i = 0; i < kept->calls.count; i++) {
        SlowCall call = kept->calls.items[i];
        int64_t bar = bar_of(&leaders[call.wish], slow_wish(call.wish));

        if (period == leading_period)
            bars[call.wish] = ticks_scaled(bar, 1 / tick_length);
        if (call.duration >= bar)
            kept->calls.items[count++] = call;
    }
    kept->calls.count = count;
}

uint32_t slow_wishes_met(void)
{
    uint32_t wishes = 0;

    for (int wish = 0; wish < MOST_SLOW_NAMES; wish++)
        wishes |= met >> wish & 1 ? slow_wishes_served_by(wish) : 0;
    return wishes;
}
