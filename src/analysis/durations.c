#include "analysis/durations.h"

#include <math.h>

/* Each doubling has 2^5 buckets. */
enum {
    FINE_BITS = 5
};

static unsigned bucket_of(uint64_t ns)
{
    if (ns < 2 << FINE_BITS)
        return (unsigned)ns;
    unsigned shift = (unsigned)(63 - __builtin_clzll(ns)) - FINE_BITS;
    return (shift << FINE_BITS) + (unsigned)(ns >> shift);
}

static double middle_of(unsigned bucket)
{
    if (bucket < 2 << FINE_BITS)
        return bucket;
    unsigned shift = (bucket >> FINE_BITS) - 1;
    return ldexp(bucket - (shift << FINE_BITS) + 0.5, (int)shift);
}

void durations_add(struct durations *durations, int64_t ns)
{
    ns = ns < 0 ? 0 : ns;
    unsigned bucket = bucket_of((uint64_t)ns);
    if (durations->count++ == 0) {
        durations->first_bucket = bucket;
        durations->shortest = ns;
    }
    if (bucket < durations->first_bucket) {
        size_t added = durations->first_bucket - bucket;
        size_t kept = durations->buckets.count;
        VECTOR_EXTEND(durations->buckets, kept + added);
        memmove(durations->buckets.items + added, durations->buckets.items,
                kept * sizeof(uint64_t));
        memset(durations->buckets.items, 0, added * sizeof(uint64_t));
        durations->first_bucket = bucket;
    }
    ++*VECTOR_AT(durations->buckets, bucket - durations->first_bucket);
    durations->total += (double)ns;
    durations->shortest = ns < durations->shortest ? ns : durations->shortest;
    durations->longest = ns > durations->longest ? ns : durations->longest;
}

double durations_percentile(const struct durations *durations, double share)
{
    double rank = ceil(share * (double)durations->count);
    /* The last in rank is known exactly. */
    if (rank > 0 && rank == (double)durations->count)
        return (double)durations->longest;
    double seen = 0;
    for (unsigned i = 0; i < durations->buckets.count; i++) {
        seen += (double)durations->buckets.items[i];
        if (seen >= rank)
            return fmin(fmax(middle_of(durations->first_bucket + i), (double)durations->shortest),
                        (double)durations->longest);
    }
    return NAN;
}

void durations_free(struct durations *durations)
{
    free(durations->buckets.items);
}
