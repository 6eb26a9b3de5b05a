#include "reports/failures/failed_calls.h"

#include <stdio.h>

/* Long paths often differ only in their ends. The hash keeps apart those that do not. */
static struct short_text short_subject(struct slice subject)
{
    const size_t kept = 115;
    struct short_text copy;
    if (subject.size < sizeof copy.text)
        return shortened(subject);
    unsigned hash;
    HASH_VALUE(subject.data, subject.size, hash);
    snprintf(copy.text, sizeof copy.text, "%.*s...%08x...%.*s", (int)kept, subject.data, hash,
             (int)kept, slice_end(subject) - kept);
    return copy;
}

void count_failed_call(struct groups *calls, const struct failed_call *call)
{
    struct group *group =
        group_add(calls, call->operation, call->error, short_subject(call->subject).text, 0);
    group->source = call->source;
    group->amount = fmax(group->amount, (double)call->bytes);
}

/* Programs look for optional files, and poll, all the time. */
static bool is_routine(const struct group *group)
{
    static const char *const errors[] = {"ENOENT", "EEXIST", "EAGAIN", "EINTR"};
    struct slice error = slice_of(group->parts[1]);
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        if (slice_starts_with(error, errors[i]))
            return true;
    }
    return slice_starts_with(error, "ENOTDIR") && strcmp(group->parts[0], "stat") == 0;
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

static void add_row_finding(const struct cell *row, int importance, struct section *section)
{
    struct sink text = sink_growing();
    sink_printf(&text, "%s call%s to %s failed", spelled(section, UNIT_COUNT, row[1].number),
                row[1].number == 1 ? "" : "s", row[0].text);
    struct slice error = slice_of(row[2].text);
    bool is_lack = slice_take_prefix(&error, "out of ");
    sink_printf(&text, " %s %.*s", is_lack ? "for lack of" : "with", SLICE_ARGS(error));
    if (row[4].text)
        sink_printf(&text, ": %s", row[4].text);
    if (!isnan(row[3].number))
        sink_printf(&text, ", asking for %s%s", row[1].number == 1 ? "" : "up to ",
                    spelled(section, UNIT_BYTES, row[3].number));
    add_finding(section, importance, "%s.", sink_string(&text));
    sink_free(&text);
}

void add_failed_calls(const struct groups *calls, struct section *section)
{
    static const struct column columns[] = {
        {"operation", "Operation", UNIT_TEXT},  {"count", "Times", UNIT_COUNT},
        {"error", "Error", UNIT_TEXT},          {"largest_bytes", "Largest", UNIT_BYTES},
        {"subject", "Path or site", UNIT_TEXT}, {0}};
    const size_t finding_limit = 3;
    struct table *table = add_table(section, "failures", "Failed calls", columns);
    add_call_rows(calls, false, table);
    size_t unusual_count = row_count(table);
    add_call_rows(calls, true, table);
    for (size_t i = 0, findings = 0; i < unusual_count; i++) {
        const struct cell *row = row_at(table, i);
        bool is_of_memory = slice_contains(slice_of(row[2].text), "memory");
        if ((i == 0 || is_of_memory) && findings++ < finding_limit)
            add_row_finding(row, is_of_memory ? FATAL - 5 : NOTABLE + 15, section);
    }
    if (row_count(table) > unusual_count)
        add_note(section, "Everyday failures, such as looking for a file that may not be there, "
                          "come last and make no finding.");
}
