#include "options/history.h"

#include "base/atomic.h"

#define UNKNOWN_RULES "?\n"

enum {
    /* For two times, two lines of unknown rules, and the sink's working room. */
    RESERVED_SIZE = 3 * SINK_RESERVE_LIMIT
};

static void put_rules(struct sink *out, size_t used, struct slice rules)
{
    bool fits = used + sink_size(out) + rules.size + RESERVED_SIZE <= HISTORY_SIZE;
    sink_put(out, fits ? rules : slice_of(UNKNOWN_RULES));
}

void history_add(char *history, struct slice earlier_rules, int64_t time_ns, struct slice added)
{
    size_t used = strnlen(history, HISTORY_SIZE);
    if (used + RESERVED_SIZE > HISTORY_SIZE + SINK_RESERVE_LIMIT / 2 ||
        slice_ends_with((struct slice){history, used}, "\n" UNKNOWN_RULES))
        return;
    /* Built behind the NUL, so that a reader sees all of a change or none of it. */
    struct sink out = sink_over(history + used + 1, HISTORY_SIZE - used - 1);
    if (used == 0)
        put_rules(&out, used, earlier_rules);
    sink_char(&out, '@');
    sink_signed(&out, time_ns);
    sink_char(&out, '\n');
    put_rules(&out, used, added);
    sink_string(&out);
    /* The first byte of a step is a blank line's. */
    STORE_RELEASE(history[used], '\n');
}

bool history_next(struct slice *rest, struct history_step *step)
{
    if (rest->size == 0)
        return false;
    uint64_t time_ns;
    bool has_time =
        slice_take_prefix(rest, "@") && slice_to_decimal(slice_take_line(rest), &time_ns);
    const char *start = rest->data;
    *step = (struct history_step){has_time ? (int64_t)time_ns : INT64_MIN, .is_known = true};
    while (rest->size > 0 && rest->data[0] != '@') {
        if (slice_is(slice_take_line(rest), "?"))
            step->is_known = false;
    }
    step->rules = slice_between(start, rest->data);
    return true;
}
