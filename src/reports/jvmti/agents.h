/* Which agents were loaded or attached, and why others were not. */
#ifndef TDFT_REPORTS_JVMTI_AGENTS_H
#define TDFT_REPORTS_JVMTI_AGENTS_H

#include "reports/common/groups.h"
#include "reports/common/report.h"

enum agent_role {
    AGENT_LOADING,
    AGENT_ATTACHING,
    AGENT_LOAD_RESULT,
    AGENT_ATTACH_RESULT,
    ATTACHING_DISABLED,
    LIBRARY_TRIED,
    LIBRARY_NOT_OPENED,
    FUNCTION_MISSING,
    FUNCTION_FAILED,
    AGENT_ROLE_COUNT
};

/* A zeroed one is empty. */
struct agents {
    struct groups outcomes; /* agent, outcome, reason */
    VECTOR(struct agent_attempt) threads;
};

void agents_feed(struct agents *agents, const struct event *event, enum agent_role role,
                 const struct value *values);
void agents_note_loss(struct agents *agents, const struct event *loss);
void add_agents(struct agents *agents, struct section *section);
void agents_free(struct agents *agents);

#endif
