/*
 * The buckets of histograms of durations: sixteen to each doubling. A bucket's middle is within
 * 2.4% of all that it holds, so a histogram may change its unit once and stay within 5%. Their
 * numbers are stored in .prowl files.
 */
#ifndef PROWL_UTIL_BUCKETS_H
#define PROWL_UTIL_BUCKETS_H

#include <stddef.h>
#include <stdint.h>

enum { BUCKET_BITS = 10, BUCKETS = 1 << BUCKET_BITS, BUCKETS_PER_DOUBLING = 16 };

/* So many calls need no histogram, as a Timing's shortest and longest tell them in full. */
enum { CALLS_TOLD_IN_FULL = 2 };

/* A parabola through the fraction's first 12 bits stands in for its logarithm. */
static inline unsigned bucket_of(int64_t duration)
{
    if (duration <= 0)
        return 0;

    unsigned zeros = (unsigned)__builtin_clzll((uint64_t)duration);
    uint64_t fraction = (uint64_t)duration << zeros >> 51 & 4095;

    fraction += fraction * (4096 - fraction) * 1418 >> 24;
    return 1 + (63 - zeros) * BUCKETS_PER_DOUBLING + (unsigned)(fraction >> 8);
}

static inline double bucket_middle(unsigned bucket)
{
    static const double middles[BUCKETS_PER_DOUBLING] = {
        1.0230, 1.0706, 1.1194, 1.1696, 1.2212, 1.2746, 1.3296, 1.3865,
        1.4455, 1.5070, 1.5713, 1.6388, 1.7099, 1.7854, 1.8661, 1.9534,
    };

    return bucket ? middles[(bucket - 1) % BUCKETS_PER_DOUBLING] *
                        (double)(UINT64_C(1) << (bucket - 1) / BUCKETS_PER_DOUBLING)
                  : 0;
}

/* The middle times `factor`, as a duration. */
static inline int64_t bucket_scaled(unsigned bucket, double factor)
{
    double duration = bucket_middle(bucket) * factor + 0.5;

    return duration < 0x1p63 ? (int64_t)duration : INT64_MAX;
}

/* A bucket above its count of calls, so that bins sort by their buckets. */
typedef uint64_t Bin;

#define MOST_IN_BIN (UINT64_MAX >> BUCKET_BITS)

static inline Bin bin_of(unsigned bucket, uint64_t count)
{
    return (uint64_t)bucket << (64 - BUCKET_BITS) | (count < MOST_IN_BIN ? count : MOST_IN_BIN);
}

static inline unsigned bin_bucket(Bin bin)
{
    return (unsigned)(bin >> (64 - BUCKET_BITS));
}

static inline uint64_t bin_count(Bin bin)
{
    return bin & MOST_IN_BIN;
}

/* A histogram's buckets that are not empty, in rising order. Borrowed. */
typedef struct {
    const Bin *items;
    size_t count;
} Bins;

#endif
