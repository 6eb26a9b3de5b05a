/*
 * A cache starts layer by layer, and a layer may be tried twice. The verdict is that of the whole,
 * and the reason is the first failure of the last try: those after it only pass it on.
 */
#include "reports/cache/startup.h"

#include <stdio.h>

static const char started[] = "started";

struct cache_attempt {
    struct short_text name;
    struct short_text directory;
    char reason[300];
    struct group *failure;
};

static const char *layer_result_in_words(int64_t result)
{
    switch (result) {
    case -2:
        return "the cache is corrupt";
    case -3:
    case -4:
        return "the cache had to be reset";
    case -5:
        return "there is no cache";
    default:
        return "it failed";
    }
}

static void note_reason(struct cache_attempt *attempt, const struct event *event,
                        enum startup_role role, const struct value *values)
{
    if (attempt->reason[0] || (role == LAYER_RESULT && values[0].bits == 0))
        return;
    char *reason = attempt->reason;
    size_t size = sizeof attempt->reason;
    if (role == DIRECTORY_NOT_MADE)
        snprintf(reason, size, "its directory %s%scannot be made", attempt->directory.text,
                 attempt->directory.text[0] ? " " : "");
    else if (role == FILE_ERROR && values[3].text.size > 0)
        snprintf(reason, size, "%s (portable error %d)", shortened(values[3].text).text,
                 (int)values[2].bits);
    else if (role == LAYER_RESULT)
        snprintf(reason, size, "%s", layer_result_in_words((int64_t)values[0].bits));
    else if (role == LAYER_FAILED)
        snprintf(reason, size, "%s", short_message_of(event).text);
}

void startups_feed(struct cache_startups *startups, const struct event *event,
                   enum startup_role role, const struct value *values)
{
    struct cache_attempt *attempt = VECTOR_AT(startups->threads, event_thread(event)->index);
    switch (role) {
    case STARTING:
        *attempt = (struct cache_attempt){.name = shortened(values[0].text)};
        break;
    case LAYER_STARTING:
        attempt->name = attempt->name.text[0] ? attempt->name : shortened(values[1].text);
        attempt->reason[0] = '\0';
        break;
    case MAKING_DIRECTORY:
        attempt->directory = shortened(values[0].text);
        break;
    case STARTED:
        group_add(&startups->outcomes, attempt->name.text, started, NULL, 0);
        *attempt = (struct cache_attempt){0};
        break;
    case START_FAILED:
        attempt->failure = group_add(&startups->outcomes, attempt->name.text,
                                     short_message_of(event).text, attempt->reason, 1);
        break;
    case GOING_ON_WITHOUT:
        if (attempt->failure)
            attempt->failure->amount--;
        attempt->failure = NULL;
        break;
    default:
        note_reason(attempt, event, role, values);
        break;
    }
}

void startups_note_loss(struct cache_startups *startups, const struct event *loss)
{
    *VECTOR_AT(startups->threads, event_thread(loss)->index) = (struct cache_attempt){0};
}

static void add_failure(const struct group *failure, struct section *section)
{
    const char *name = failure->parts[0];
    const char *reason = failure->parts[2][0] ? failure->parts[2] : failure->parts[1];
    bool was_survived = failure->amount == 0;
    add_finding(section, was_survived ? WORRYING + 5 : GRAVE,
                "The shared cache %s%sfailed to start: %s.%s", name, *name ? " " : "", reason,
                was_survived ? " The JVM went on without it." : "");
}

void add_startups(const struct cache_startups *startups, struct section *section)
{
    static const struct column columns[] = {{"cache", "Cache", UNIT_TEXT},
                                            {"verdict", "Verdict", UNIT_TEXT},
                                            {"reason", "Reason", UNIT_TEXT},
                                            {0}};
    const size_t finding_limit = 3;
    struct table *table = add_table(section, "startup", "Start-up", columns);
    const struct group *group;
    for (size_t i = 0, findings = 0; (group = group_at(&startups->outcomes, i)); i++) {
        ADD_ROW(table, TEXT(group->parts[0]), TEXT(group->parts[1]),
                TEXT(group->parts[2][0] ? group->parts[2] : NULL));
        if (strcmp(group->parts[1], started) != 0 && findings++ < finding_limit)
            add_failure(group, section);
    }
}

void startups_free(struct cache_startups *startups)
{
    groups_free(&startups->outcomes);
    free(startups->threads.items);
}
