/*
 * Every agent is first looked for inside the executable, which fails even before a good load. So
 * the outcome is the loader's last result, and the reason that of its last try.
 */
#include "reports/jvmti/agents.h"

#include <stdio.h>

static const char failed[] = "failed";

struct agent_attempt {
    bool is_under_way;
    struct short_text name;
    char reason[300];
};

static void conclude(struct agents *agents, struct agent_attempt *attempt, const char *outcome,
                     const char *reason)
{
    group_add(&agents->outcomes, attempt->name.text, outcome, reason, 0);
    *attempt = (struct agent_attempt){0};
}

static void take_result(struct agents *agents, struct agent_attempt *attempt, const char *success,
                        int result)
{
    if (result != 0 && !attempt->reason[0])
        snprintf(attempt->reason, sizeof attempt->reason, "the loader gave %d", result);
    conclude(agents, attempt, result == 0 ? success : failed, result == 0 ? "" : attempt->reason);
}

/* Older JVMs trace a failure as an Exception with one argument, and newer ones as an Exit. */
static void note_reason(struct agent_attempt *attempt, const struct event *event,
                        enum agent_role role, const struct value *values)
{
    const uint32_t first_newer_id = 574;
    bool is_newer = event->tracepoint->id >= first_newer_id;
    char *reason = attempt->reason;
    size_t size = sizeof attempt->reason;
    if (role == FUNCTION_FAILED)
        snprintf(reason, size, "its load function gave %d", (int)values[is_newer ? 2 : 0].bits);
    else if (role == FUNCTION_MISSING)
        snprintf(reason, size, "it has no function %s",
                 shortened(values[is_newer ? 1 : 0].text).text);
    else if (is_newer)
        snprintf(reason, size, "%s", shortened(values[1].text).text);
    else
        snprintf(reason, size, "its library cannot be opened");
}

void agents_feed(struct agents *agents, const struct event *event, enum agent_role role,
                 const struct value *values)
{
    struct agent_attempt *attempt = VECTOR_AT(agents->threads, event_thread(event)->index);
    switch (role) {
    case AGENT_LOADING:
    case AGENT_ATTACHING:
        *attempt = (struct agent_attempt){true, shortened(values[0].text), ""};
        break;
    case LIBRARY_TRIED:
        attempt->name = attempt->is_under_way ? attempt->name : shortened(values[0].text);
        attempt->reason[0] = '\0';
        break;
    case AGENT_LOAD_RESULT:
        take_result(agents, attempt, "loaded", (int)values[0].bits);
        break;
    case AGENT_ATTACH_RESULT:
        attempt->name = shortened(values[0].text);
        take_result(agents, attempt, "attached", (int)values[1].bits);
        break;
    case ATTACHING_DISABLED:
        snprintf(attempt->reason, sizeof attempt->reason, "this JVM lets no agent attach");
        break;
    default:
        note_reason(attempt, event, role, values);
        break;
    }
}

void agents_note_loss(struct agents *agents, const struct event *loss)
{
    *VECTOR_AT(agents->threads, event_thread(loss)->index) = (struct agent_attempt){0};
}

void add_agents(struct agents *agents, struct section *section)
{
    static const struct column columns[] = {{"agent", "Agent", UNIT_TEXT},
                                            {"outcome", "Outcome", UNIT_TEXT},
                                            {"count", "Times", UNIT_COUNT},
                                            {"reason", "Reason", UNIT_TEXT},
                                            {0}};
    const size_t finding_limit = 3;
    for (size_t i = 0; i < agents->threads.count; i++) {
        if (agents->threads.items[i].is_under_way)
            conclude(agents, &agents->threads.items[i], "no result in the trace", NULL);
    }
    struct table *table = add_table(section, "agents", "Agents", columns);
    const struct group *group;
    for (size_t i = 0, findings = 0; (group = group_at(&agents->outcomes, i)); i++) {
        const char *name = group->parts[0];
        const char *reason = group->parts[2];
        ADD_ROW(table, TEXT(*name ? name : NULL), TEXT(group->parts[1]), NUMBER(group->count),
                TEXT(*reason ? reason : NULL));
        if (strcmp(group->parts[1], failed) == 0 && findings++ < finding_limit)
            add_finding(section, WORRYING + 5, "%s%s failed to load: %s.",
                        *name ? "The agent " : "An agent", name, reason);
    }
}

void agents_free(struct agents *agents)
{
    groups_free(&agents->outcomes);
    free(agents->threads.items);
}
