/* The signals that a JVM traced. Its handler for a crash traces none. */
#ifndef TDFT_REPORTS_FAILURES_SIGNALS_H
#define TDFT_REPORTS_FAILURES_SIGNALS_H

#include "reports/common/groups.h"
#include "reports/common/report.h"

enum signal_role {
    SIGNAL_ENDS_PROCESS,
    SIGNAL_FROM_PROCESS,
    SIGNAL_ENDS_CALL,
    SIGNAL_UNHANDLED,
    GOT_SIGQUIT,
    GOT_SIGABRT,
    GOT_SIGTERM,
    GOT_SIGXFSZ
};

void count_signal(struct groups *signals, const struct event *event, enum signal_role role,
                  const struct value *values);
void add_signals(const struct groups *signals, struct section *section);

#endif
