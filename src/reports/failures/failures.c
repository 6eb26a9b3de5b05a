/* Calls that failed, grouped by operation, error and subject. */
#include "reports/common/groups.h"
#include "reports/common/report.h"

#include <errno.h>

/* Arguments count from 1; 0 is none. */
struct recipe {
    const char *operation;
    uint8_t subject;
    uint8_t error;
    uint8_t bytes;
    const char *fixed_error;
};

enum {
    OPEN,
    OPEN_FLAGS,
    OPEN_FOLDER,
    STAT,
    CLOSE,
    LOCK,
    FSTAT,
    MAP,
    ALLOCATE,
    REALLOCATE,
    RESERVE,
    RESERVE_OTHER,
    COMMIT,
    DECOMMIT
};

static const struct recipe recipes[] = {
    [OPEN] = {"open", 1, 2, 0, NULL},
    [OPEN_FLAGS] = {"open", 1, 0, 0, "bad flags"},
    [OPEN_FOLDER] = {"open", 1, 0, 0, "EISDIR (Is a directory)"},
    [STAT] = {"stat", 0, 1, 0, NULL},
    [CLOSE] = {"close", 0, 1, 0, NULL},
    [LOCK] = {"lock", 0, 1, 0, NULL},
    [FSTAT] = {"fstat", 0, 1, 0, NULL},
    [MAP] = {"mmap", 0, 1, 0, NULL},
    [ALLOCATE] = {"allocate", 1, 0, 2, "out of memory"},
    [REALLOCATE] = {"reallocate", 1, 0, 3, "out of memory"},
    [RESERVE] = {"reserve", 0, 0, 2, "no address space"},
    [RESERVE_OTHER] = {"reserve", 0, 0, 0, "refused"},
    [COMMIT] = {"commit", 0, 1, 0, NULL},
    [DECOMMIT] = {"decommit", 0, 1, 3, NULL},
};

/* Not omrport.370 and 372, which are steps on the way to 369 and would count it twice. */
static const struct watch watches[] = {
    {"omrport", 256, OPEN, "snn"},       {"omrport", 257, OPEN, "snn"},
    {"omrport", 255, OPEN_FLAGS, "s"},   {"omrport", 258, OPEN_FOLDER, "s"},
    {"omrport", 221, STAT, "n"},         {"omrport", 225, CLOSE, "n"},
    {"omrport", 271, LOCK, "n"},         {"omrport", 274, FSTAT, "n"},
    {"omrport", 403, MAP, "n"},          {"omrport", 368, ALLOCATE, "sn"},
    {"omrport", 369, ALLOCATE, "sn"},    {"omrport", 373, REALLOCATE, "snn"},
    {"omrport", 804, RESERVE, "nn"},     {"omrport", 502, RESERVE, "nn"},
    {"omrport", 505, RESERVE_OTHER, ""}, {"omrport", 506, RESERVE_OTHER, ""},
    {"omrport", 507, RESERVE_OTHER, ""}, {"omrport", 508, RESERVE_OTHER, ""},
    {"omrport", 548, RESERVE_OTHER, ""}, {"omrport", 520, COMMIT, "n"},
    {"omrport", 554, DECOMMIT, "nnn"},   {0},
};

struct failures {
    struct groups calls;
    VECTOR(struct kept_event) latest_exceptions; /* by tracepoint */
};

static void put_portable_error(struct sink *out, int64_t code)
{
    static const char *const names[] = {[2] = "no permission",
                                        [5] = "disk full",
                                        [6] = "already exists",
                                        [7] = "system limit",
                                        [8] = "no such file"};
    uint64_t index = (uint64_t)-100 - (uint64_t)code;
    if (index < COUNT_OF(names) && names[index])
        sink_printf(out, "%s (%jd)", names[index], (intmax_t)code);
    else
        sink_printf(out, "error %jd", (intmax_t)code);
}

/*
 * Numbers are the traced system's. Only the first 34 are the same on every Unix, and Windows
 * has its own.
 */
static void put_error(struct sink *out, const struct event *event, int64_t code)
{
    const char *runtime = process_property(event_process(event), "runtime");
    bool is_foreign =
        slice_contains(slice_of(runtime), "Windows") || slice_contains(slice_of(runtime), "z/OS") ||
        (code > ERANGE &&
         (slice_contains(slice_of(runtime), "AIX") || slice_contains(slice_of(runtime), "Mac")));
    const char *name = code > 0 && code < 4096 && !is_foreign ? strerrorname_np((int)code) : NULL;
    if (name)
        sink_printf(out, "%s (%s)", name, strerrordesc_np((int)code));
    else
        put_portable_error(out, code);
}

static void add_failure(struct failures *failures, const struct event *event,
                        const struct recipe *recipe, const struct value *values)
{
    char buffer[200];
    struct sink error = sink_over(buffer, sizeof buffer);
    if (recipe->error)
        put_error(&error, event, (int64_t)values[recipe->error - 1].bits);
    else
        sink_text(&error, recipe->fixed_error);
    /* An open also has OMR's portable error, which can be named where the system's cannot. */
    if (recipe == &recipes[OPEN] && slice_starts_with(sink_slice(&error), "error")) {
        sink_rewind(&error, 0);
        put_portable_error(&error, (int64_t)values[2].bits);
    }
    struct short_text subject =
        shortened(recipe->subject ? values[recipe->subject - 1].text : slice_of(""));
    struct group *group =
        group_add(&failures->calls, recipe->operation, sink_string(&error), subject.text, 0);
    group->source = event->tracepoint;
    group->amount = fmax(group->amount, recipe->bytes ? (double)values[recipe->bytes - 1].bits : 0);
}

static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    const struct value *values = arguments->values;
    add_failure(state, event, &recipes[role], values);
}

static bool is_exception(const struct tracepoint *tracepoint)
{
    return tracepoint->definition && type_is_exceptional(tracepoint->type);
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
    add_failure(failures, event, &recipe, arguments.values);
}

/* Programs look for optional files, and poll, all the time. */
static bool is_routine(const struct group *group)
{
    struct slice error = slice_of(group->parts[1]);
    return slice_contains(error, "no such file") || slice_starts_with(error, "EEXIST") ||
           slice_starts_with(error, "EAGAIN") || slice_starts_with(error, "EINTR");
}

static void add_call_rows(const struct groups *calls, bool routine, struct table *table)
{
    size_t first = row_count(table);
    const struct group *group;
    for (size_t i = 0; (group = group_at(calls, i)); i++) {
        if (is_routine(group) == routine)
            ADD_ROW(table, TEXT_FROM(group->parts[0], group->source), NUMBER(group->count),
                    TEXT(group->parts[1]), group->amount > 0 ? NUMBER(group->amount) : UNMEASURED,
                    TEXT(group->parts[2][0] ? group->parts[2] : NULL));
    }
    sort_rows_from(table, first, 1);
}

static void add_calls(const struct failures *failures, struct section *section)
{
    static const struct column columns[] = {
        {"operation", "Operation", UNIT_TEXT},  {"count", "Times", UNIT_COUNT},
        {"error", "Error", UNIT_TEXT},          {"largest_bytes", "Largest", UNIT_BYTES},
        {"subject", "Path or site", UNIT_TEXT}, {0}};
    struct table *table = add_table(section, "failures", "Failed calls", columns);
    add_call_rows(&failures->calls, false, table);
    size_t unusual_count = row_count(table);
    add_call_rows(&failures->calls, true, table);
    for (size_t i = 0, findings = 0; i < unusual_count; i++) {
        const struct cell *row = row_at(table, i);
        bool is_of_memory = slice_contains(slice_of(row[2].text), "memory");
        if ((i == 0 || is_of_memory) && findings++ < 3)
            add_finding(section, is_of_memory ? FATAL - 5 : NOTABLE + 15,
                        "%s failed %s time%s with %s%s%s%s%s.", row[0].text,
                        spelled(section, UNIT_COUNT, row[1].number), row[1].number == 1 ? "" : "s",
                        row[2].text, row[4].text ? ": " : "", slice_of(row[4].text).data,
                        isnan(row[3].number) ? "" : ", asking for ",
                        isnan(row[3].number) ? "" : spelled(section, UNIT_BYTES, row[3].number));
    }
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

static void finish(void *state, const struct scene *scene, struct section *section)
{
    static const struct column columns[] = {{"tracepoint", "Tracepoint", UNIT_TEXT},
                                            {"count", "Times", UNIT_COUNT},
                                            {"latest", "Latest message", UNIT_TEXT},
                                            {0}};
    const struct failures *failures = state;
    add_calls(failures, section);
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
    section->has_data = row_count(table) > 0 || group_at(&failures->calls, 0);
}

static void release(void *state)
{
    struct failures *failures = state;
    groups_free(&failures->calls);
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
    .finish = finish,
    .release = release,
};
