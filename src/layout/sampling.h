/* What the cpu probe's events mean, for the probe and for those who read them. */
#ifndef TDFT_LAYOUT_SAMPLING_H
#define TDFT_LAYOUT_SAMPLING_H

enum {
    SAMPLE_PERIOD_NS = 10000000,
    /* A thread can be a period and a tick behind, with nothing amiss. */
    SAMPLE_TOLERANCE_NS = 3 * SAMPLE_PERIOD_NS
};

#define EARLY_TIME_REASON "it ran before the probe started, or in an earlier program"

#endif
