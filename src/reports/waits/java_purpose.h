/* Whether a thread is at work or waits for work. A javacore does not say, so its stack decides. */
#ifndef TDFT_REPORTS_WAITS_JAVA_PURPOSE_H
#define TDFT_REPORTS_WAITS_JAVA_PURPOSE_H

#include "reports/waits/java_activity.h"

enum purpose {
    PURPOSE_UNKNOWN, /* as its activity is */
    PURPOSE_BUSY,
    PURPOSE_FETCHING, /* idle: it waits for a task, a message or a connection */
    PURPOSE_RESTING,  /* idle: it waits for a time, a signal or its turn to fetch */
    PURPOSE_UNCLEAR,  /* it waits, and nothing shows what for */
};

enum purpose purpose_of(const struct javacore *javacore, const struct java_thread *thread);

static inline bool is_idle(enum purpose purpose)
{
    return purpose == PURPOSE_FETCHING || purpose == PURPOSE_RESTING;
}

#endif
