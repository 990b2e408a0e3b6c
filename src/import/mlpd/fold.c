#include "import/mlpd/fold.h"

static void begin_stretch(Folder *folder, uint64_t thread, int64_t time)
{
    Batch *batch = folder->batch;
    uint32_t root = (uint32_t)batch->calls.count;

    array_push(&batch->calls, (FoldedCall){ .method = thread, .entered = time });
    folder->thread = thread;
    folder->slice_end = time - time % batch->slice_width + batch->slice_width;
    folder->stretch = (Stretch){
        .start = time,
        .end = time,
        .first_call = root,
        .open_call = root,
        .first_span = (uint32_t)batch->spans.count,
    };
}

static void work_out_self_times(FoldedCall *calls, const Stretch *stretch)
{
    for (uint32_t open = stretch->open_call; open; open = calls[open].parent)
        calls[open].self = stretch->end - calls[open].entered;
    for (uint32_t i = stretch->first_call + 1; i < stretch->end_call; i++) {
        calls[i].self += calls[i].timing.sum;
        calls[calls[i].parent].self -= calls[i].self;
    }
}

void fold_end_stretch(Folder *folder)
{
    Batch *batch = folder->batch;
    Stretch *stretch = &folder->stretch;

    if (!stretch->open_call)
        return;
    stretch->end_call = (uint32_t)batch->calls.count;
    stretch->end_span = (uint32_t)batch->spans.count;
    work_out_self_times(batch->calls.items, stretch);
    array_push(&batch->records, (Record){ .kind = RECORD_STRETCH, .id = batch->stretches.count });
    array_push(&batch->stretches, *stretch);
    batch->holds[RECORD_STRETCH] = true;
    stretch->open_call = 0;
}

void fold_finish(Folder *folder)
{
    fold_end_stretch(folder);
    index_free(&folder->children);
}

static uint32_t add_call(Folder *folder, uint64_t hash, uint32_t parent, uint64_t method)
{
    Batch *batch = folder->batch;
    uint32_t call = (uint32_t)batch->calls.count;

    array_push(&batch->calls,
               (FoldedCall){ .method = method, .parent = parent, .timing.min = INT64_MAX });
    index_add(&folder->children, hash, call);
    return call;
}

/* Both return the call that is open afterwards. */
static inline uint32_t enter(Folder *folder, uint32_t parent, uint64_t method, int64_t time)
{
    uint64_t hash = (method + ((uint64_t)parent << 20)) * 0x9e3779b97f4a7c15U >> 32;
    IndexProbe probe = index_probe(&folder->children, hash);
    const FoldedCall *calls = folder->batch->calls.items;
    uint32_t call;

    do
        call = index_next(&probe);
    while (call && (calls[call].method != method || calls[call].parent != parent));
    if (!call)
        call = add_call(folder, hash, parent, method);
    folder->batch->calls.items[call].entered = time;
    return call;
}

static inline uint32_t leave(Batch *batch, uint32_t open, int64_t time)
{
    FoldedCall *call = &batch->calls.items[open];
    Timing *timing = &call->timing;
    int64_t duration = time - call->entered;

    timing->count++;
    timing->sum += duration;
    timing->min = MIN(timing->min, duration);
    timing->max = MAX(timing->max, duration);
    timing->squares += (double)duration * (double)duration;
    if (duration >= batch->shortest_span)
        array_push(&batch->spans, (Span){ .start = call->entered, .end = time, .stack = open });
    return call->parent;
}

static inline bool is_call_of(const FoldedCall *call, uint64_t method)
{
    return call->method == method && call->parent;
}

/*
 * Nearly all the time of a big log goes here. An event of up to eight bytes is decoded from one
 * word without a branch. Anything out of the ordinary is left unread for the general path.
 */
static void fold_plain_run(Folder *folder, Fields *in)
{
    Batch *batch = folder->batch;
    const uint8_t *at = in->cursor.at, *end = in->cursor.end;
    uint64_t method = in->method;
    int64_t now = folder->stretch.end;
    uint32_t open = folder->stretch.open_call;

    while (end - at >= 8) {
        uint64_t word = load_word(at);
        uint64_t stops = ~word & MORE_BITS << 8, later_stops = stops & (stops - 1);
        if (!later_stops)
            break;

        unsigned time_bits = (unsigned)__builtin_ctzll(stops) / 8 * 7;
        unsigned length = (unsigned)__builtin_ctzll(later_stops) / 8;
        uint64_t both = extend_sign(join_septets(word >> 8), 7 * length);
        int64_t time = now + (int64_t)low_bits(both, time_bits);
        uint64_t next = (method + (uint64_t)((int64_t)both >> time_bits)) & in->pointer_mask;

        if (time >= folder->slice_end)
            break;
        if ((uint8_t)word == CODE_ENTER)
            open = enter(folder, open, next, time);
        else if ((uint8_t)word == CODE_LEAVE && is_call_of(&batch->calls.items[open], next))
            open = leave(batch, open, time);
        else
            break;
        at += 1 + length;
        method = next;
        now = time;
    }
    in->cursor.at = at;
    in->method = method;
    in->time = (uint64_t)now;
    folder->stretch.end = now;
    folder->stretch.open_call = open;
}

void fold_calls(Folder *folder, Fields *in, uint8_t code)
{
    Batch *batch = folder->batch;
    Stretch *stretch = &folder->stretch;
    uint64_t method = field_method(in);
    int64_t time = (int64_t)in->time;

    if (in->cursor.overrun)
        return;
    if (in->thread != folder->thread || time < stretch->end || time >= folder->slice_end)
        fold_end_stretch(folder);

    if (code == CODE_ENTER) {
        if (!stretch->open_call)
            begin_stretch(folder, in->thread, time);
        stretch->open_call = enter(folder, stretch->open_call, method, time);
    } else if (is_call_of(&batch->calls.items[stretch->open_call], method)) {
        stretch->open_call = leave(batch, stretch->open_call, time);
    } else {
        fold_end_stretch(folder);
        array_push(&batch->records, (Record){ .kind = RECORD_LEAVE, .time = time, .id = method });
        return;
    }
    stretch->end = time;
    fold_plain_run(folder, in);
}
