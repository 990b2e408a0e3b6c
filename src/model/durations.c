#include "model/durations.h"

#include "util/memory.h"

enum { FIRST_CAPACITY = 6 };

struct Histogram {
    uint32_t count, capacity;
    Bin bins[];
};

static Histogram *with_room(Histogram *histogram, uint32_t wanted)
{
    uint32_t count = histogram ? histogram->count : 0;

    if (histogram && histogram->capacity >= wanted)
        return histogram;
    wanted = MAX(wanted, FIRST_CAPACITY);
    histogram = xresize(histogram, 1, sizeof *histogram + wanted * sizeof(Bin));
    *histogram = (Histogram){ count, wanted };
    return histogram;
}

static Bin bin_sum(Bin a, Bin b)
{
    return bin_of(bin_bucket(a), bin_count(a) + bin_count(b));
}

void histogram_add(Histogram **histogram, Bin bin)
{
    Histogram *h = with_room(*histogram, 0);
    uint32_t at = h->count && bin_bucket(h->bins[h->count - 1]) < bin_bucket(bin) ? h->count : 0;

    for (uint32_t left = h->count - at; left; left /= 2)
        at += bin_bucket(h->bins[at + (left - 1) / 2]) < bin_bucket(bin) ? (left + 1) / 2 : 0;
    if (at < h->count && bin_bucket(h->bins[at]) == bin_bucket(bin)) {
        h->bins[at] = bin_sum(h->bins[at], bin);
    } else {
        if (h->count == h->capacity)
            h = with_room(h, 2 * h->count);
        memmove(h->bins + at + 1, h->bins + at, (h->count++ - at) * sizeof bin);
        h->bins[at] = bin;
    }
    *histogram = h;
}

void histogram_empty(Histogram *histogram)
{
    if (histogram)
        histogram->count = 0;
}

Bins histogram_bins(const Histogram *histogram)
{
    return histogram ? (Bins){ histogram->bins, histogram->count } : (Bins){ 0 };
}

size_t histogram_bytes(const Histogram *histogram)
{
    return histogram ? sizeof *histogram + histogram->capacity * sizeof(Bin) : 0;
}

void histogram_scale(Histogram **histogram, double factor)
{
    Bins bins = histogram_bins(*histogram);
    Histogram *scaled = NULL;

    for (size_t i = 0; i < bins.count; i++)
        histogram_add(&scaled, bin_of(bucket_of(bucket_scaled(bin_bucket(bins.items[i]), factor)),
                                      bin_count(bins.items[i])));
    free(*histogram);
    *histogram = scaled;
}

static void merge_bins(Histogram **into, Bins from)
{
    Bins old = histogram_bins(*into);
    Bin merged[BUCKETS];
    uint32_t count = 0;

    if (old.count == 0) {
        *into = with_room(*into, (uint32_t)from.count);
        memcpy((*into)->bins, from.items, from.count * sizeof *merged);
        (*into)->count = (uint32_t)from.count;
        return;
    }
    for (size_t i = 0, k = 0; i < old.count || k < from.count;) {
        unsigned a = i < old.count ? bin_bucket(old.items[i]) : BUCKETS;
        unsigned b = k < from.count ? bin_bucket(from.items[k]) : BUCKETS;

        merged[count++] = a < b   ? old.items[i++]
                          : a > b ? from.items[k++]
                                  : bin_sum(old.items[i++], from.items[k++]);
    }
    *into = with_room(*into, count);
    memcpy((*into)->bins, merged, count * sizeof *merged);
    (*into)->count = count;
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
            merge_bins(&into->histogram, histogram_bins(from->histogram));
        else
            add_told_in_full(&into->histogram, &from->timing);
    }
    timing_merge(&into->timing, &from->timing);
}

static void sum_bin(DurationsSum *sum, Bin bin)
{
    unsigned bucket = bin_bucket(bin);

    sum->counts[bucket] = MIN(sum->counts[bucket] + bin_count(bin), MOST_IN_BIN);
    sum->used[bucket / 64] |= UINT64_C(1) << bucket % 64;
}

void durations_sum_add(DurationsSum *sum, const Durations *durations)
{
    const Timing *timing = &durations->timing;
    Bins bins = histogram_bins(durations->histogram);

    if (timing->count <= 0)
        return;
    for (size_t i = 0; i < bins.count; i++)
        sum_bin(sum, bins.items[i]);
    for (int i = 0;
         !durations->histogram && timing->count <= CALLS_TOLD_IN_FULL && i < timing->count; i++)
        sum_bin(sum, bin_of(bucket_of(i ? timing->max : timing->min), 1));
    timing_merge(&sum->timing, timing);
}

Durations durations_sum_take(DurationsSum *sum)
{
    Durations taken = { .timing = sum->timing };
    Bin bins[BUCKETS];
    size_t count = 0;

    for (unsigned word = 0; word < LENGTH(sum->used); word++) {
        for (; sum->used[word]; sum->used[word] &= sum->used[word] - 1) {
            unsigned bucket = word * 64 + (unsigned)__builtin_ctzll(sum->used[word]);

            bins[count++] = bin_of(bucket, sum->counts[bucket]);
            sum->counts[bucket] = 0;
        }
    }
    if (count && taken.timing.count > CALLS_TOLD_IN_FULL)
        merge_bins(&taken.histogram, (Bins){ bins, count });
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
    Bins bins = histogram_bins(durations->histogram);
    uint64_t count = 0;

    if (!durations->histogram)
        return durations->timing.count <= CALLS_TOLD_IN_FULL;
    for (size_t i = 0; i < bins.count; i++)
        count += bin_count(bins.items[i]);
    return count == (uint64_t)durations->timing.count;
}

int64_t durations_percentile(const Durations *durations, int percent)
{
    const Timing *timing = &durations->timing;
    Bins bins = histogram_bins(durations->histogram);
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
