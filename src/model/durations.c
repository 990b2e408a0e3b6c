#include "model/durations.h"

#include "util/cursor.h"
#include "util/memory.h"

enum { MOST_PACKED_BYTES = BUCKETS * VARINT_MOST_BYTES };

/*
 * A profile has one for most samples, so they are packed: a bin is a varint of its count above its
 * bucket, mostly two bytes. Bins are appended as they come, and put in order when a long one is
 * full.
 */
struct Histogram {
    uint16_t length, capacity;
    char packed[];
};

static Slice packed_bins(const Histogram *histogram)
{
    return histogram ? (Slice){ histogram->packed, histogram->length } : slice_of("");
}

static Slice pack(const Bin *bins, size_t count, uint8_t room[MOST_PACKED_BYTES])
{
    uint8_t *at = room;

    for (size_t i = 0; i < count; i++)
        at = put_varint(at, bin_count(bins[i]) << BUCKET_BITS | bin_bucket(bins[i]));
    return (Slice){ (const char *)room, (size_t)(at - room) };
}

static inline Bin take_bin(Cursor *packed)
{
    const uint8_t *at = packed->at;
    uint64_t value;

    if (at[0] >= 0x80 && at[1] < 0x80) {
        value = (at[0] & 0x7fU) | (unsigned)at[1] << 7;
        packed->at += 2;
    } else {
        value = cursor_varint(packed);
    }
    return value << (64 - BUCKET_BITS) | value >> BUCKET_BITS;
}

static inline void count_bin(BucketCounts *buckets, Bin bin)
{
    unsigned bucket = bin_bucket(bin);
    uint64_t *used = &buckets->used[bucket / 64];
    uint64_t before = *used >> bucket % 64 & 1 ? buckets->counts[bucket] : 0;

    buckets->counts[bucket] = MIN(before + bin_count(bin), MOST_IN_BIN);
    *used |= UINT64_C(1) << bucket % 64;
}

static void count_packed(BucketCounts *buckets, Slice packed)
{
    for (Cursor cursor = cursor_over(packed); cursor_left(&cursor);)
        count_bin(buckets, take_bin(&cursor));
}

/* Leaves the counts empty. */
static Bins take_bins(BucketCounts *buckets, Bin room[BUCKETS])
{
    size_t count = 0;

    for (unsigned word = 0; word < LENGTH(buckets->used); word++) {
        for (uint64_t used = buckets->used[word]; used; used &= used - 1) {
            unsigned bucket = word * 64 + (unsigned)__builtin_ctzll(used);

            room[count++] = bin_of(bucket, buckets->counts[bucket]);
        }
        buckets->used[word] = 0;
    }
    return (Bins){ room, count };
}

static Bins unpack_both(Slice first, Slice second, Bin room[BUCKETS])
{
    BucketCounts buckets;

    memset(buckets.used, 0, sizeof buckets.used);
    count_packed(&buckets, first);
    count_packed(&buckets, second);
    return take_bins(&buckets, room);
}

static void resize(Histogram **histogram, size_t capacity)
{
    uint16_t length = *histogram ? (*histogram)->length : 0;

    *histogram = xresize(*histogram, 1, sizeof **histogram + capacity);
    **histogram = (Histogram){ length, (uint16_t)capacity };
}

static void append(Histogram **histogram, Slice more)
{
    enum { LEAST_CAPACITY = 20, WORTH_ORDERING = 200 }; /* malloc gives no less than the first */
    Slice old = packed_bins(*histogram);
    size_t capacity = *histogram ? (*histogram)->capacity : 0, needed = old.length + more.length;
    uint8_t room[MOST_PACKED_BYTES];

    if (more.length == 0)
        return;
    if (*histogram && needed > MAX(capacity, WORTH_ORDERING)) {
        Bin unpacked[BUCKETS];
        Bins bins = unpack_both(old, more, unpacked);

        more = pack(bins.items, bins.count, room);
        needed = more.length;
        histogram_empty(*histogram);
        capacity = 0;
    }
    if (!*histogram)
        resize(histogram, MAX(needed, LEAST_CAPACITY));
    else if (needed > capacity)
        resize(histogram, needed + needed / 2);
    memcpy((*histogram)->packed + (*histogram)->length, more.data, more.length);
    (*histogram)->length = (uint16_t)needed;
}

void histogram_add_all(Histogram **histogram, const Bin *bins, size_t count)
{
    uint8_t room[MOST_PACKED_BYTES];

    append(histogram, pack(bins, count, room));
}

void histogram_add(Histogram **histogram, Bin bin)
{
    histogram_add_all(histogram, &bin, 1);
}

void histogram_empty(Histogram *histogram)
{
    if (histogram)
        histogram->length = 0;
}

bool histogram_is_empty(const Histogram *histogram)
{
    return packed_bins(histogram).length == 0;
}

Bins histogram_bins(const Histogram *histogram, Bin room[BUCKETS])
{
    return histogram ? unpack_both(packed_bins(histogram), slice_of(""), room) : (Bins){ 0 };
}

void histogram_scale(Histogram **histogram, double factor)
{
    Bin bins[BUCKETS];
    size_t count = histogram_bins(*histogram, bins).count;

    for (size_t i = 0; i < count; i++)
        bins[i] = bin_of(bucket_of(bucket_scaled(bin_bucket(bins[i]), factor)), bin_count(bins[i]));
    histogram_empty(*histogram);
    histogram_add_all(histogram, bins, count);
}

static void add_told_in_full(Histogram **histogram, const Timing *timing)
{
    if (timing->count < 1 || timing->count > CALLS_TOLD_IN_FULL)
        return;
    histogram_add(histogram, bin_of(bucket_of(timing->min), 1));
    if (timing->count > 1)
        histogram_add(histogram, bin_of(bucket_of(timing->max), 1));
}

void durations_merge(Durations *into, const Durations *from)
{
    if (from->timing.count <= 0)
        return;
    if (add_capped(into->timing.count, from->timing.count) > CALLS_TOLD_IN_FULL) {
        if (!into->histogram)
            add_told_in_full(&into->histogram, &into->timing);
        if (from->histogram)
            append(&into->histogram, packed_bins(from->histogram));
        else
            add_told_in_full(&into->histogram, &from->timing);
    }
    timing_merge(&into->timing, &from->timing);
}

void durations_sum_add(DurationsSum *sum, const Durations *durations)
{
    const Timing *timing = &durations->timing;

    if (timing->count <= 0)
        return;
    count_packed(&sum->buckets, packed_bins(durations->histogram));
    for (int i = 0;
         !durations->histogram && timing->count <= CALLS_TOLD_IN_FULL && i < timing->count; i++)
        count_bin(&sum->buckets, bin_of(bucket_of(i ? timing->max : timing->min), 1));
    timing_merge(&sum->timing, timing);
}

Durations durations_sum_take(DurationsSum *sum)
{
    Durations taken = { .timing = sum->timing };
    Bin room[BUCKETS];
    Bins bins = take_bins(&sum->buckets, room);

    if (taken.timing.count > CALLS_TOLD_IN_FULL)
        histogram_add_all(&taken.histogram, bins.items, bins.count);
    sum->timing = (Timing){ 0 };
    return taken;
}

void durations_clear(Durations *durations)
{
    free(durations->histogram);
    *durations = (Durations){ 0 };
}

void durations_add_event(Durations *durations, const Event *event)
{
    int64_t mean = event->duration / event->count;
    Durations merged = { .timing = { event->count, event->duration, mean, event->longest,
                                     (double)mean * (double)event->duration } };

    if (event->count == 2)
        merged.timing.min = event->duration - event->longest;
    else if (event->count > 2 && bucket_of(mean) == bucket_of(event->longest))
        histogram_add(&merged.histogram, bin_of(bucket_of(mean), (uint64_t)event->count));
    durations_merge(durations, &merged);
    durations_clear(&merged);
}

bool durations_are_whole(const Durations *durations)
{
    uint64_t count = 0;

    if (!durations->histogram)
        return durations->timing.count <= CALLS_TOLD_IN_FULL;
    for (Cursor packed = cursor_over(packed_bins(durations->histogram)); cursor_left(&packed);)
        count += bin_count(take_bin(&packed));
    return count == (uint64_t)durations->timing.count;
}

int64_t durations_percentile(const Durations *durations, int percent)
{
    Bin room[BUCKETS];

    return bins_percentile(histogram_bins(durations->histogram, room), &durations->timing, percent);
}

int64_t bins_percentile(Bins bins, const Timing *timing, int percent)
{
    int64_t rank = timing->count / 100 * percent + (timing->count % 100 * percent + 99) / 100;
    uint64_t passed = 0;

    if (rank <= 1)
        return timing->min;
    for (size_t i = 0; i < bins.count && rank < timing->count; i++) {
        passed += bin_count(bins.items[i]);
        if (passed >= (uint64_t)rank) {
            int64_t middle = bucket_scaled(bin_bucket(bins.items[i]), 1);

            return CLAMP(middle, timing->min, timing->max);
        }
    }
    return timing->max;
}
