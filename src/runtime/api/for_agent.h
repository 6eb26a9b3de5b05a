/* Exported for the JVM's agent alone, which is always of the same build. */
#ifndef TDFT_RUNTIME_API_FOR_AGENT_H
#define TDFT_RUNTIME_API_FOR_AGENT_H

#include "runtime/threads/alias.h"

#include <tdftrace/generated.h>

enum agent_start {
    AGENT_STARTED_RECORDER,
    AGENT_JOINED_RECORDER, /* it was running, so the options were not looked at */
    AGENT_IS_SECOND,       /* another copy of the agent came first */
    AGENT_HAS_NO_RECORDER,
};

struct agent_services {
    /* The options stand in for TDFTRACE. */
    enum agent_start (*start)(const char *options);
    void (*add_property)(const char *key, const char *value);
    /* For the calling thread, after each change. Takes no lock. It must last as the thread does. */
    void (*set_alias)(const struct thread_alias *alias);
};

TDFT_API const struct agent_services *tdft_private_agent_services(void);

#endif
