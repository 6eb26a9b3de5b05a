/* What agents call, how slowly, and with what errors. */
#include "reports/common/call_times.h"
#include "reports/jvmti/agents.h"
#include "reports/jvmti/exits.h"
#include "reports/jvmti/names.h"

#include <stdio.h>

enum {
    OTHER_EVENT = AGENT_ROLE_COUNT
};

enum {
    A_LEVEL_5_EXIT = 2,
    ADD_CAPABILITIES = 11,
    GET_POTENTIAL_CAPABILITIES = 15
};

static const struct watch watches[] = {
    {"j9jvmti", A_LEVEL_5_EXIT, OTHER_EVENT, ""},
    {"j9jvmti", 522, AGENT_LOADING, "s"},
    {"j9jvmti", 523, AGENT_LOAD_RESULT, "n"},
    {"j9jvmti", 504, AGENT_ATTACHING, "s"},
    {"j9jvmti", 505, AGENT_ATTACH_RESULT, "sn"},
    {"j9jvmti", 573, ATTACHING_DISABLED, ""},
    {"j9jvmti", 502, LIBRARY_TRIED, "s"},
    {"j9jvmti", 575, LIBRARY_NOT_OPENED, "ss"},
    {"j9jvmti", 533, LIBRARY_NOT_OPENED, "s"},
    {"j9jvmti", 576, FUNCTION_MISSING, "ss"},
    {"j9jvmti", 535, FUNCTION_MISSING, "s"},
    {"j9jvmti", 577, FUNCTION_FAILED, "ssn"},
    {"j9jvmti", 536, FUNCTION_FAILED, "n"},
    {"j9jvmti", ANY_ID, OTHER_EVENT, ""},
    {"omrti", 7, OTHER_EVENT, ""},
    {"omrti", 1, OTHER_EVENT, ""},
    {"omrti", 2, OTHER_EVENT, ""},
    {"omrti", 3, OTHER_EVENT, ""},
    {"omrti", 4, OTHER_EVENT, ""},
    {"omrti", 5, OTHER_EVENT, ""},
    {0},
};

struct open_call {
    uint64_t environment; /* 0 if unknown */
    bool is_by_the_jvm;
    /* Only this report's calls count, so that other components' definitions change no figure. */
    double children_ns;
};

typedef VECTOR(struct open_call) open_calls;

struct jvmti {
    struct groups calls;                  /* function, agent */
    VECTOR(struct call_times) times;      /* by the index of their group */
    struct groups errors;                 /* function, agent, error */
    VECTOR(open_calls) open;              /* by thread */
    VECTOR(struct exit_meaning) meanings; /* by tracepoint */
    struct agents agents;
    bool has_jvmti_events; /* and not only omrti's */
    bool has_just_closed;
    uint64_t lone_exits;
    uint64_t unreadable_exits;
};

static bool is_of_jvmti(const struct tracepoint *tracepoint)
{
    /* This is asked of every span in every trace, and the first letter mostly settles it. */
    const char *name = tracepoint->component->name;
    return name[0] == 'j' && strcmp(name, "j9jvmti") == 0;
}

static const struct exit_meaning *meaning_of(struct jvmti *jvmti, const struct event *event)
{
    struct exit_meaning *meaning = VECTOR_AT(jvmti->meanings, event->tracepoint->index);
    if (meaning->kind == EXIT_NOT_LOOKED_AT)
        *meaning = meaning_of_exit(event->tracepoint);
    return meaning;
}

static void count_error(struct jvmti *jvmti, const struct exit_meaning *meaning,
                        const struct event *exit, const char *agent)
{
    if (meaning->kind == EXIT_OF_HOOK)
        return;
    struct short_text error;
    enum exit_outcome outcome = outcome_of_exit(meaning, exit, &error);
    jvmti->unreadable_exits += outcome == EXIT_UNREADABLE;
    if (outcome == EXIT_FAILED)
        group_add(&jvmti->errors, meaning->function, agent, error.text, 0)->source =
            exit->tracepoint;
}

static bool is_ours(const struct tracepoint *tracepoint)
{
    const char *name = tracepoint->component->name;
    return is_of_jvmti(tracepoint) || (name[0] == 'o' && strcmp(name, "omrti") == 0);
}

static void opened(void *state, struct call *call, const struct call *parent,
                   const struct event *entry)
{
    if (!is_ours(call->entry))
        return;
    struct jvmti *jvmti = state;
    struct arguments arguments;
    bool has_environment = event_decode(entry, &arguments) && arguments.count > 0 &&
                           piece_is_pointer(call->entry->arguments[0].piece);
    open_calls *open = VECTOR_AT(jvmti->open, event_thread(entry)->index);
    *VECTOR_PUSH(*open) = (struct open_call){
        .environment = has_environment ? arguments.values[0].bits : 0,
        .is_by_the_jvm = call->entry->id == GET_POTENTIAL_CAPABILITIES && parent &&
                         parent->entry->id == ADD_CAPABILITIES && is_of_jvmti(parent->entry),
    };
}

static void count_call(struct jvmti *jvmti, const struct open_call *own, const struct call *call,
                       const struct event *exit)
{
    const struct exit_meaning *meaning = meaning_of(jvmti, exit);
    char agent[32] = "";
    if (own->environment && meaning->kind == EXIT_OF_FUNCTION)
        snprintf(agent, sizeof agent, "0x%jx", (uintmax_t)own->environment);
    /* By the exit's name, since a few functions fire another's entry. */
    const struct group *group = group_add(&jvmti->calls, meaning->function, agent, NULL, 0);
    struct call timed = *call;
    timed.children_ns = own->children_ns;
    call_times_add(VECTOR_AT(jvmti->times, group->index), &timed, exit);
    count_error(jvmti, meaning, exit, agent);
}

static void closed(void *state, const struct call *call, const struct event *exit)
{
    if (!is_ours(call->entry))
        return;
    struct jvmti *jvmti = state;
    open_calls *open = &jvmti->open.items[call->writer->thread->index];
    struct open_call own = open->items[--open->count];
    bool is_counted = exit && meaning_of(jvmti, exit)->kind != EXIT_OF_OTHER && !own.is_by_the_jvm;
    if (open->count > 0)
        open->items[open->count - 1].children_ns +=
            is_counted ? (double)call_duration_ns(call, exit) : own.children_ns;
    if (is_counted)
        count_call(jvmti, &own, call, exit);
    jvmti->has_just_closed = exit != NULL;
}

/* Called after `closed`, so only exits that found no entry are left. */
static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    struct jvmti *jvmti = state;
    const struct exit_meaning *meaning = meaning_of(jvmti, event);
    jvmti->has_jvmti_events |= is_of_jvmti(event->tracepoint);
    if (role != OTHER_EVENT) {
        agents_feed(&jvmti->agents, event, (enum agent_role)role, arguments->values);
    } else if (!jvmti->has_just_closed && meaning->kind != EXIT_OF_OTHER) {
        jvmti->lone_exits++;
        count_error(jvmti, meaning, event, "");
    }
    jvmti->has_just_closed = false;
}

static void note_loss(void *state, const struct event *loss)
{
    struct jvmti *jvmti = state;
    agents_note_loss(&jvmti->agents, loss);
}

static void add_calls(const struct jvmti *jvmti, struct section *section)
{
    static const struct column columns[] = {
        {"function", "Function", UNIT_TEXT}, {"agent", "Agent", UNIT_TEXT}, CALL_TIME_COLUMNS, {0}};
    static const struct column hook_columns[] = {{"function", "Hook", UNIT_TEXT},
                                                 {"agent", "Agent", UNIT_TEXT},
                                                 CALL_TIME_COLUMNS,
                                                 {"event", "Event", UNIT_TEXT},
                                                 {0}};
    const size_t total = 3;
    struct table *functions = add_table(section, "functions", "Calls by agents", columns);
    struct table *hooks = add_table(section, "hooks", "The JVM's hooks for events", hook_columns);
    struct table *blocking = add_table(section, "blocking", "Waits on raw monitors", columns);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&jvmti->calls, i)); i++) {
        struct slice name = slice_of(group->parts[0]);
        struct cell row[3 + CALL_TIME_COLUMN_COUNT] = {
            TEXT(name.data), TEXT(group->parts[1][0] ? group->parts[1] : NULL)};
        fill_call_times(row + 2, &jvmti->times.items[i]);
        if (slice_take_prefix(&name, "jvmtiHook")) {
            row[2 + CALL_TIME_COLUMN_COUNT] = TEXT(event_of_hook(name));
            add_row(hooks, row);
        } else {
            bool blocks = slice_is(name, "RawMonitorWait") || slice_is(name, "RawMonitorEnter");
            add_row(blocks ? blocking : functions, row);
        }
    }
    sort_rows(functions, total);
    sort_rows(hooks, total);
    sort_rows(blocking, total);
    if (row_count(functions) > 0)
        add_finding(section, REMARK + 2, "Of the calls by agents, %s took the most time: %s.",
                    row_at(functions, 0)[0].text,
                    spelled(section, UNIT_DURATION, row_at(functions, 0)[total].number));
    if (row_count(hooks) > 0)
        add_note(section, "Hooks are not deliveries: one can run without calling an agent, and a "
                          "thread that is ending is seldom still traced.");
}

static void add_errors(const struct jvmti *jvmti, struct section *section)
{
    static const struct column columns[] = {{"function", "Function", UNIT_TEXT},
                                            {"agent", "Agent", UNIT_TEXT},
                                            {"count", "Times", UNIT_COUNT},
                                            {"error", "Error", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "errors", "Errors", columns);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&jvmti->errors, i)); i++)
        ADD_ROW(table, TEXT_FROM(group->parts[0], group->source),
                TEXT(group->parts[1][0] ? group->parts[1] : NULL), NUMBER(group->count),
                TEXT(group->parts[2]));
    sort_rows(table, 2);
    if (row_count(table) == 0)
        return;
    const struct cell *top = row_at(table, 0);
    add_finding(section, NOTABLE + 5, "%s%s gave %s %s time%s.",
                slice_starts_with(slice_of(top[0].text), "omrti") ? "" : "JVMTI's ", top[0].text,
                top[3].text, spelled(section, UNIT_COUNT, top[2].number),
                top[2].number == 1 ? "" : "s");
}

static void add_limits(const struct jvmti *jvmti, const struct scene *scene,
                       struct section *section)
{
    if (jvmti->lone_exits > 0)
        add_note(section, "Exits without an entry (%s) are not among the calls, and have no agent.",
                 spelled(section, UNIT_COUNT, (double)jvmti->lone_exits));
    if (jvmti->unreadable_exits > 0)
        add_note(section,
                 "Some calls (%s) may have failed: their results were not recorded, or not as "
                 "expected. Record with: %s",
                 spelled(section, UNIT_COUNT, (double)jvmti->unreadable_exits),
                 jvmti_report.option);
    unsigned doubts = coverage_of_tracepoint(&scene->coverage, "j9jvmti", A_LEVEL_5_EXIT);
    if (section->has_data && jvmti->has_jvmti_events && (doubts & DOUBTS_NOT_ALWAYS_ON))
        add_note(section,
                 "Most JVMTI functions and hooks are level 5, and %s, so calls and errors may be "
                 "missing. Record with: %s",
                 spelled_doubts(section, doubts & DOUBTS_NOT_ALWAYS_ON), jvmti_report.option);
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    struct jvmti *jvmti = state;
    add_agents(&jvmti->agents, section);
    add_errors(jvmti, section);
    add_calls(jvmti, section);
    /* Both components also have events that no agent caused. */
    section->has_data =
        jvmti->lone_exits > 0 || group_at(&jvmti->calls, 0) || group_at(&jvmti->agents.outcomes, 0);
    add_limits(jvmti, scene, section);
}

static void release(void *state)
{
    struct jvmti *jvmti = state;
    for (size_t i = 0; i < jvmti->times.count; i++)
        call_times_free(&jvmti->times.items[i]);
    free(jvmti->times.items);
    groups_free(&jvmti->calls);
    groups_free(&jvmti->errors);
    for (size_t i = 0; i < jvmti->open.count; i++)
        free(jvmti->open.items[i].items);
    free(jvmti->open.items);
    free(jvmti->meanings.items);
    agents_free(&jvmti->agents);
}

const struct report jvmti_report = {
    .name = "jvmti",
    .title = "JVMTI",
    .watches = watches,
    .option = "maximal=j9jvmti",
    .state_size = sizeof(struct jvmti),
    .feed = feed,
    .note_loss = note_loss,
    .opened = opened,
    .closed = closed,
    .finish = finish,
    .release = release,
};
