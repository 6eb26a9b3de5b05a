/* What agents call, how slowly, and with what errors. */
#include "reports/common/call_times.h"
#include "reports/common/groups.h"
#include "reports/common/report.h"
#include "template/pairing.h"

#include <stdio.h>

static const struct watch watches[] = {{"j9jvmti", ANY_ID, 0, ""}, {0}};

typedef VECTOR(uint64_t) agent_stack;

struct jvmti {
    struct groups calls;             /* function, agent */
    VECTOR(struct call_times) times; /* by the index of their group */
    struct groups errors;            /* function, agent, error */
    VECTOR(agent_stack) agents;      /* by thread, then by depth */
    bool has_just_closed;
    uint64_t lone_exits;
};

static const char *error_name(int64_t code)
{
    static const char *const names[] = {
        [10] = "INVALID_THREAD",   [11] = "INVALID_THREAD_GROUP", [13] = "THREAD_NOT_SUSPENDED",
        [14] = "THREAD_SUSPENDED", [15] = "THREAD_NOT_ALIVE",     [20] = "INVALID_OBJECT",
        [21] = "INVALID_CLASS",    [22] = "CLASS_NOT_PREPARED",   [23] = "INVALID_METHODID",
        [25] = "INVALID_FIELDID",  [31] = "NO_MORE_FRAMES",       [32] = "OPAQUE_FRAME",
        [41] = "NOT_FOUND",        [98] = "NOT_AVAILABLE",        [99] = "MUST_POSSESS_CAPABILITY",
        [100] = "NULL_POINTER",    [101] = "ABSENT_INFORMATION",  [103] = "ILLEGAL_ARGUMENT",
        [104] = "NATIVE_METHOD",   [110] = "OUT_OF_MEMORY",       [112] = "WRONG_PHASE",
        [113] = "INTERNAL",        [115] = "UNATTACHED_THREAD"};
    return (uint64_t)code < COUNT_OF(names) && names[code] ? names[code] : "error";
}

static bool is_ours(const struct tracepoint *tracepoint)
{
    /* This is asked of every span in every trace, and the first letter mostly settles it. */
    const char *name = tracepoint->component->name;
    return name[0] == 'j' && strcmp(name, "j9jvmti") == 0;
}

static struct short_text function_of(struct slice name, uint32_t id)
{
    slice_take_prefix(&name, "Trc_JVMTI_");
    if (!slice_starts_with(name, "jvmtiHook"))
        slice_take_prefix(&name, "jvmti");
    name = slice_take_until(&name, '_');
    /* These replaced tracepoints of the same names without the 2. */
    if (id >= 513 && id <= 518 && slice_ends_with(name, "2"))
        name.size--;
    return shortened(name);
}

static void count_error(struct jvmti *jvmti, const struct event *exit, const char *function,
                        const char *agent)
{
    const struct tracepoint *tracepoint = exit->tracepoint;
    struct slice format = slice_of(tracepoint->definition->format);
    size_t position = tracepoint->id == 500 || tracepoint->id == 505;
    bool has_code =
        position || (tracepoint->argument_count > 0 &&
                     slice_ends_with(tracepoint->arguments[0].piece->literal, "returning ") &&
                     slice_contains(format, "returning %d"));
    struct arguments arguments;
    char error[300];
    if (has_code && event_decode(exit, &arguments) && position < arguments.count &&
        tracepoint->arguments[position].piece->storage != STORE_TEXT) {
        int64_t code = (int64_t)arguments.values[position].bits;
        snprintf(error, sizeof error, "%s (%jd)", position ? "result" : error_name(code),
                 (intmax_t)code);
        if (code != 0)
            group_add(&jvmti->errors, function, agent, error, 0)->source = tracepoint;
    } else if (!has_code && type_is_exceptional(tracepoint->type)) {
        /* The error is in the words, and any argument is no code. */
        group_add(&jvmti->errors, function, agent, shortened(tracepoint->pieces[0].literal).text, 0)
            ->source = tracepoint;
    }
}

static void opened(void *state, struct call *call, const struct call *parent,
                   const struct event *entry)
{
    (void)parent;
    if (!is_ours(call->entry))
        return;
    struct jvmti *jvmti = state;
    struct arguments arguments;
    bool has_agent = event_decode(entry, &arguments) && arguments.count > 0 &&
                     strcmp(call->entry->arguments[0].name, "env") == 0 &&
                     piece_is_pointer(call->entry->arguments[0].piece);
    agent_stack *agents = VECTOR_AT(jvmti->agents, event_thread(entry)->index);
    *VECTOR_AT(*agents, call->depth) = has_agent ? arguments.values[0].bits : 0;
}

static void closed(void *state, const struct call *call, const struct event *exit)
{
    if (!exit || !is_ours(call->entry))
        return;
    struct jvmti *jvmti = state;
    uint64_t address = jvmti->agents.items[event_thread(exit)->index].items[call->depth];
    char agent[32] = "";
    if (address)
        snprintf(agent, sizeof agent, "0x%jx", (uintmax_t)address);
    /* By the exit's name, since a few functions fire another's entry. */
    struct short_text function =
        function_of(slice_of(exit->tracepoint->definition->name), exit->tracepoint->id);
    const struct group *group = group_add(&jvmti->calls, function.text, agent, NULL, 0);
    call_times_add(VECTOR_AT(jvmti->times, group->index), call, exit);
    count_error(jvmti, exit, function.text, agent);
    jvmti->has_just_closed = true;
}

/* Called after `closed`, so only exits that found no entry are left. */
static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    (void)role;
    (void)arguments;
    struct jvmti *jvmti = state;
    if (!jvmti->has_just_closed && closes_span(event->tracepoint->definition)) {
        jvmti->lone_exits++;
        count_error(
            jvmti, event,
            function_of(slice_of(event->tracepoint->definition->name), event->tracepoint->id).text,
            "");
    }
    jvmti->has_just_closed = false;
}

static void add_calls(const struct jvmti *jvmti, struct section *section)
{
    static const struct column columns[] = {
        {"function", "Function", UNIT_TEXT}, {"agent", "Agent", UNIT_TEXT}, CALL_TIME_COLUMNS, {0}};
    struct table *functions = add_table(section, "functions", "Calls by agents", columns);
    struct table *hooks = add_table(section, "hooks", "Events delivered to agents", columns);
    struct table *blocking = add_table(section, "blocking", "Waits on raw monitors", columns);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&jvmti->calls, i)); i++) {
        struct slice name = slice_of(group->parts[0]);
        struct table *table = slice_is(name, "RawMonitorWait") || slice_is(name, "RawMonitorEnter")
                                  ? blocking
                                  : functions;
        struct cell row[2 + CALL_TIME_COLUMN_COUNT] = {
            TEXT(name.data), TEXT(group->parts[1][0] ? group->parts[1] : NULL)};
        fill_call_times(row + 2, &jvmti->times.items[i]);
        add_row(slice_starts_with(name, "jvmtiHook") ? hooks : table, row);
    }
    sort_rows(functions, 3);
    sort_rows(hooks, 3);
    sort_rows(blocking, 3);
    if (row_count(functions) > 0)
        add_finding(section, REMARK + 2, "Agents spent the most time in %s: %s.",
                    row_at(functions, 0)[0].text,
                    spelled(section, UNIT_DURATION, row_at(functions, 0)[3].number));
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    static const struct column columns[] = {{"function", "Function", UNIT_TEXT},
                                            {"agent", "Agent", UNIT_TEXT},
                                            {"count", "Times", UNIT_COUNT},
                                            {"error", "Error", UNIT_TEXT},
                                            {0}};
    const struct jvmti *jvmti = state;
    add_calls(jvmti, section);
    struct table *table = add_table(section, "errors", "Errors", columns);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&jvmti->errors, i)); i++)
        ADD_ROW(table, TEXT_FROM(group->parts[0], group->source),
                TEXT(group->parts[1][0] ? group->parts[1] : NULL), NUMBER(group->count),
                TEXT(group->parts[2]));
    sort_rows(table, 2);
    if (row_count(table) > 0)
        add_finding(section, NOTABLE + 5, "JVMTI's %s gave %s %s time%s.", row_at(table, 0)[0].text,
                    row_at(table, 0)[3].text,
                    spelled(section, UNIT_COUNT, row_at(table, 0)[2].number),
                    row_at(table, 0)[2].number == 1 ? "" : "s");
    if (jvmti->lone_exits > 0)
        add_note(section, "%s exits had no entry, so they have no time or agent.",
                 spelled(section, UNIT_COUNT, (double)jvmti->lone_exits));

    bool has_level_5 = false;
    for (size_t i = 0; i < scene->census.tracepoints.count; i++) {
        const struct tracepoint *tracepoint = scene->census.tracepoints.items[i].tracepoint;
        has_level_5 |= tracepoint && tracepoint->definition && is_ours(tracepoint) &&
                       tracepoint->definition->level >= 5;
    }
    if (section->has_data && !has_level_5)
        add_note(section,
                 "Most JVMTI functions are level 5, and none of those is here, so this is no full "
                 "profile. Record with: %s",
                 jvmti_report.option);
}

static void release(void *state)
{
    struct jvmti *jvmti = state;
    for (size_t i = 0; i < jvmti->times.count; i++)
        call_times_free(&jvmti->times.items[i]);
    free(jvmti->times.items);
    groups_free(&jvmti->calls);
    groups_free(&jvmti->errors);
    for (size_t i = 0; i < jvmti->agents.count; i++)
        free(jvmti->agents.items[i].items);
    free(jvmti->agents.items);
}

const struct report jvmti_report = {
    .name = "jvmti",
    .title = "JVMTI",
    .watches = watches,
    .option = "maximal=j9jvmti",
    .state_size = sizeof(struct jvmti),
    .feed = feed,
    .opened = opened,
    .closed = closed,
    .finish = finish,
    .release = release,
};
