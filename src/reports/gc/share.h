/* How much of a JVM's time went on pauses. */
#ifndef TDFT_REPORTS_GC_SHARE_H
#define TDFT_REPORTS_GC_SHARE_H

#include "reports/gc/history.h"

struct gc_share {
    double period_ns; /* since the first pause, less the next two */
    double dumping_ns;
    double unkept_ns;    /* between Snaps, or between the files of a log */
    bool may_hold_dumps; /* a log goes on after the heap ran out, and no trace shows its dumps */
    double percent;      /* NaN if pauses may be missing, or there is only one */
};

/* The history must have a pause. */
struct gc_share gc_share_of(const struct gc_history *history);

#endif
