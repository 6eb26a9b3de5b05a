/*
 * The trigger that seems to have taken a native program's snap. A snap does not say who took it,
 * but a thread that fires a trigger records nothing more until the copy is made.
 */
#ifndef TDFT_REPORTS_VERDICT_SNAP_TRIGGER_H
#define TDFT_REPORTS_VERDICT_SNAP_TRIGGER_H

#include "reports/verdict/inquiry.h"

/* Each thread's last event. A zeroed one is empty. */
struct last_hits {
    VECTOR(struct last_hit) threads;
};

bool may_have_fired_snap(const struct tracepoint *tracepoint);

/* Both pass over all but the events of snaps. An Exit comes to last_hits_close first. */
void last_hits_feed(struct last_hits *hits, const struct event *event);
void last_hits_close(struct last_hits *hits, const struct call *call, const struct event *exit);
void last_hits_free(struct last_hits *hits);

/* False, with nothing said, if no thread's last event fits a trigger. */
bool tell_of_snap_trigger(const struct inquiry *inquiry);

#endif
