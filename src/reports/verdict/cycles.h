/* Whether a cycle of locks lasts, by its threads' stacks and by its JVM's other javacores. */
#ifndef TDFT_REPORTS_VERDICT_CYCLES_H
#define TDFT_REPORTS_VERDICT_CYCLES_H

#include "analysis/incidents.h"

enum cycle_waits {
    WAITS_UNSEEN, /* a stack that would tell is missing */
    WAITS_TIMED,  /* one at least */
    WAITS_ENDLESS,
};

/* Later ones weigh more. */
enum cycle_fate {
    CYCLE_CLEARED, /* it could, and it soon did */
    CYCLE_MAY_CLEAR,
    CYCLE_LASTED, /* though it could have cleared */
    CYCLE_ENDLESS,
};

struct cycle_course {
    enum cycle_fate fate;
    enum cycle_waits waits;
    /* Of the javacores in a row that have the cycle. */
    size_t sightings;
    int64_t length_ns;
    const struct javacore *farthest; /* from the incident's; null if that is the only one */
    size_t farthest_line;
    const struct javacore *gone_by; /* the next, if it is known to lack the cycle */
};

/* For the cycle with this index in the incident's javacore. */
struct cycle_course follow_cycle(const struct incident *incident, size_t index);

#endif
