/* What failed: calls, signals, and any other exception. */
#include "analysis/tracepoint_ids.h"
#include "reports/failures/failed_calls.h"
#include "reports/failures/port_failures.h"
#include "reports/failures/signals.h"

enum {
    SIGNAL = PORT_ROLE_COUNT /* the first of the signals' roles */
};

static const struct watch watches[] = {
    {"omrport", 256, PORT_OPEN, "snn"},
    {"omrport", 257, PORT_OPEN, "snn"},
    {"omrport", 255, PORT_OPEN_FLAGS, "s"},
    {"omrport", 258, PORT_OPEN_FOLDER, "s"},
    {"omrport", 221, PORT_STAT, "n"},
    {"omrport", 225, PORT_CLOSE, "n"},
    {"omrport", 226, PORT_CLOSE_RESULT, "n"},
    {"omrport", 219, PORT_WRITE_RESULT, "n"},
    {"omrport", 271, PORT_LOCK, "n"},
    {"omrport", 272, PORT_UNLOCK, "n"},
    {"omrport", 274, PORT_FSTAT, "n"},
    {"omrport", 275, PORT_FSTATFS, "n"},
    {"omrport", 276, PORT_FSTATFS, "n"},
    {"omrport", 403, PORT_MAP, "n"},
    {"omrport", 412, PORT_SYNC, "n"},
    {"omrport", 368, PORT_ALLOCATE, "sn"},
    {"omrport", 369, PORT_ALLOCATE_LOW, "sn"},
    {"omrport", 373, PORT_REALLOCATE, "snn"},
    {"omrport", 332, PORT_RESERVE_LOW, "ns"},
    {"omrport", 370, PORT_GROW_LOW, "sn"},
    {"omrport", 372, PORT_GROW_LOW, "sn"},
    {"omrport", 804, PORT_RESERVE, "nn"},
    {"omrport", 502, PORT_RESERVE, "nn"},
    {"omrport", 505, PORT_RESERVE_INVALID, ""},
    {"omrport", 506, PORT_RESERVE_PAGE_SIZE, ""},
    {"omrport", 507, PORT_RESERVE_REFUSED, ""},
    {"omrport", 508, PORT_RESERVE_LARGE, "n"},
    {"omrport", 548, PORT_ATTACH_LARGE, "n"},
    {"omrport", 520, PORT_COMMIT, "n"},
    {"omrport", 554, PORT_DECOMMIT, "nnn"},
    {"omrport", 358, PORT_ADVISE, "nnn"},
    {"omrport", 421, PORT_ADVISE, "nnn"},
    {"omrport", 494, PORT_BIND, "n"},
    {"omrport", 495, PORT_BIND, "n"},
    {"omrport", 220, PORT_STAT_BEGINS, "s"},
    {"omrport", 463, SIGNAL + SIGNAL_ENDS_PROCESS, ".n"},
    {"omrport", 429, SIGNAL + SIGNAL_ENDS_CALL, ""},
    {"omrport", 433, SIGNAL + SIGNAL_UNHANDLED, ".n"},
    {"omrport", 447, SIGNAL + GOT_SIGQUIT, ""},
    {"omrport", 448, SIGNAL + GOT_SIGABRT, ""},
    {"omrport", 449, SIGNAL + GOT_SIGTERM, ""},
    {"omrport", 468, SIGNAL + GOT_SIGXFSZ, ""},
    {"j9dmp", DUMP_SIGNAL_RECEIVED, SIGNAL + SIGNAL_FROM_PROCESS, "sn"},
    {0},
};

struct failures {
    struct groups calls;
    struct groups signals;
    struct port_failures port;
    VECTOR(struct kept_event) latest_exceptions; /* by tracepoint */
};

static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    struct failures *failures = state;
    if (role < SIGNAL)
        port_feed(&failures->port, &failures->calls, event, (enum port_role)role,
                  arguments->values);
    else
        count_signal(&failures->signals, event, (enum signal_role)(role - SIGNAL),
                     arguments->values);
}

static void note_loss(void *state, const struct event *loss)
{
    struct failures *failures = state;
    port_note_loss(&failures->port, &failures->calls, loss);
}

/* The JVM looks for each agent in its own executable first. The jvmti report has the outcome. */
static bool is_search_for_agent(const struct tracepoint *tracepoint)
{
    return (tracepoint->id == 527 || tracepoint->id == 535 || tracepoint->id == 576) &&
           strcmp(tracepoint->component->name, "j9jvmti") == 0;
}

static bool is_exception(const struct tracepoint *tracepoint)
{
    return tracepoint->definition && type_is_exceptional(tracepoint->type) &&
           !is_search_for_agent(tracepoint);
}

static uint8_t position_of(const struct tracepoint *tracepoint, const char *name, bool is_text)
{
    for (size_t i = 0; i < tracepoint->argument_count; i++) {
        enum storage storage = tracepoint->arguments[i].piece->storage;
        if (strcmp(tracepoint->arguments[i].name, name) == 0 &&
            (storage == STORE_TEXT) == is_text && storage != STORE_DOUBLE)
            return (uint8_t)(i + 1);
    }
    return 0;
}

/*
 * Any exception with an argument named errno reads like one of omrport's. The probes' all have
 * one.
 */
static void feed_exception(void *state, const struct event *event)
{
    struct failures *failures = state;
    const struct tracepoint *tracepoint = event->tracepoint;
    struct recipe recipe = {tracepoint->definition->name, position_of(tracepoint, "path", true),
                            position_of(tracepoint, "errno", false),
                            position_of(tracepoint, "size", false), NULL};
    struct arguments arguments;
    if (!recipe.error || !event_decode(event, &arguments)) {
        keep_event(VECTOR_AT(failures->latest_exceptions, tracepoint->index), event);
        return;
    }
    uint8_t call = position_of(tracepoint, "call", true);
    struct slice first_word = slice_take_word(
        &(struct slice){tracepoint->pieces[0].literal.data, tracepoint->pieces[0].literal.size});
    struct short_text operation = shortened(call ? arguments.values[call - 1].text : first_word);
    if (slice_starts_with(slice_of(tracepoint->component->name), "probe_"))
        recipe.operation = operation.text;
    count_by_recipe(&failures->calls, event, &recipe, arguments.values);
}

struct exception_sum {
    const struct event *latest;
    uint64_t count;
};

/* The same tracepoint in several processes makes one row. */
static void sum_exceptions(const struct failures *failures, const struct census *census,
                           struct name_table *sums)
{
    for (size_t i = 0; i < failures->latest_exceptions.count; i++) {
        const struct event *latest = &failures->latest_exceptions.items[i].event;
        if (!latest->tracepoint)
            continue;
        struct exception_sum *sum =
            name_table_find(sums, slice_of(latest->tracepoint->label))->record;
        if (!sum->latest || latest->time_ns > sum->latest->time_ns)
            sum->latest = latest;
        sum->count += census->tracepoints.items[i].tally.events;
    }
}

static bool lacks_definitions(const struct census *census)
{
    for (size_t i = 0; i < census->tracepoints.count; i++) {
        const struct tracepoint *tracepoint = census->tracepoints.items[i].tracepoint;
        if (tracepoint && !tracepoint->definition)
            return true;
    }
    return false;
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    static const struct column columns[] = {{"tracepoint", "Tracepoint", UNIT_TEXT},
                                            {"count", "Times", UNIT_COUNT},
                                            {"latest", "Latest message", UNIT_TEXT},
                                            {0}};
    struct failures *failures = state;
    port_finish(&failures->port, &failures->calls);
    add_failed_calls(&failures->calls, section);
    add_signals(&failures->signals, section);
    struct table *table = add_table(section, "exceptions", "Other exceptions", columns);
    struct name_table sums = {.record_size = sizeof(struct exception_sum)};
    sum_exceptions(failures, &scene->census, &sums);
    for (size_t i = 0; i < sums.all.count; i++) {
        const struct exception_sum *sum = sums.all.items[i]->record;
        ADD_ROW(table, TEXT(sums.all.items[i]->text), NUMBER(sum->count),
                TEXT(message_of(section, sum->latest)));
    }
    name_table_free(&sums);
    sort_rows(table, 1);
    section->has_data =
        row_count(table) > 0 || group_at(&failures->calls, 0) || group_at(&failures->signals, 0);
    if (section->has_data && lacks_definitions(&scene->census))
        add_note(section, "Some events have no definitions, so other exceptions may be missing; "
                          "give them with --defs.");
}

static void release(void *state)
{
    struct failures *failures = state;
    groups_free(&failures->calls);
    groups_free(&failures->signals);
    port_failures_free(&failures->port);
    for (size_t i = 0; i < failures->latest_exceptions.count; i++)
        kept_event_free(&failures->latest_exceptions.items[i]);
    free(failures->latest_exceptions.items);
}

const struct report failures_report = {
    .name = "failures",
    .title = "Failures",
    .watches = watches,
    .option = "maximal=all{exception} (or tdftrace run --probe file,vmem,mem)",
    .state_size = sizeof(struct failures),
    .feed = feed,
    .wants_unwatched = is_exception,
    .feed_unwatched = feed_exception,
    .needs_no_watch = true,
    .note_loss = note_loss,
    .finish = finish,
    .release = release,
};
