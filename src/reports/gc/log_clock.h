/* Logs have local times and no zone, and traces have UTC. */
#ifndef TDFT_REPORTS_GC_LOG_CLOCK_H
#define TDFT_REPORTS_GC_LOG_CLOCK_H

#include "reports/gc/gc_traces.h"
#include "reports/gc/log_history.h"

/*
 * Puts the logs on the clock of the JVM's traces. False, with nothing changed, if nothing says how.
 */
bool set_log_clock(struct log_history *logs, const struct life *life,
                   const struct gc_traces *traces, const gc_incident_list *incidents);

#endif
