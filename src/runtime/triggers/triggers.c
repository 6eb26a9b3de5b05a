#include "runtime/triggers/triggers.h"

#include "base/calendar.h"
#include "runtime/modules/modules.h"
#include "runtime/ring/recorder.h"
#include "template/pairing.h"
#include "template/value.h"

#define ORDER_OF(a, b)                                                                             \
    ((a) < (b) ? ORDER_LESS : ((a) > (b) ? ORDER_GREATER : ((a) == (b) ? ORDER_EQUAL : 0)))

struct finished_span {
    bool exists;
    unsigned entry_id;
    int64_t duration_ns;
};

/* Remembers an Entry, or finds the Entry of an Exit. */
static struct finished_span follow_span(const struct hit *hit)
{
    const struct tdft_module *module = hit->module;
    struct open_span *spans = this_thread.spans;
    int64_t now = clock_ns(CLOCK_MONOTONIC);
    size_t count = this_thread.span_count;
    if (opens_span(hit_definition(hit))) {
        if (count == OPEN_SPAN_LIMIT)
            memmove(spans, spans + 1, --count * sizeof *spans);
        spans[count] = (struct open_span){module->first_id + hit->id, now};
        this_thread.span_count = (uint8_t)(count + 1);
        return (struct finished_span){0};
    }
    while (count-- > 0) {
        uint32_t id = spans[count].record_id - module->first_id;
        if (id < module->count && is_pair(module->definitions, module->count, id, hit->id)) {
            this_thread.span_count = (uint8_t)count;
            return (struct finished_span){true, id, now - spans[count].start_ns};
        }
    }
    return (struct finished_span){0};
}

static unsigned order_of_integer(const struct condition *condition, uint64_t bits, bool is_signed)
{
    bool is_negative = is_signed && (int64_t)bits < 0;
    uint64_t magnitude = is_negative ? 0 - bits : bits;
    if (condition->real != (condition->is_negative ? -1 : 1) * (double)condition->magnitude)
        return ORDER_OF((is_negative ? -1 : 1) * (double)magnitude, condition->real);
    if (is_negative != (condition->is_negative && condition->magnitude > 0))
        return is_negative ? ORDER_LESS : ORDER_GREATER;
    return is_negative ? ORDER_OF(condition->magnitude, magnitude)
                       : ORDER_OF(magnitude, condition->magnitude);
}

static unsigned order_of_value(const struct condition *condition, const struct piece *piece,
                               const struct value *value)
{
    if (piece->storage == STORE_TEXT) {
        struct slice wanted = {condition->text, strnlen(condition->text, sizeof condition->text)};
        int order =
            memcmp(value->text.data, wanted.data, slice_first(wanted, value->text.size).size);
        return order ? ORDER_OF(order, 0) : ORDER_OF(value->text.size, wanted.size);
    }
    if (!condition->is_number)
        return piece->letter == 'c' ? ORDER_OF((char)value->bits, condition->text[0]) : 0;
    if (piece->storage == STORE_DOUBLE)
        return ORDER_OF(value->real, condition->real);
    return order_of_integer(condition, value->bits, piece->is_signed);
}

/* A module of OMR's ABI has no templates. Its arguments go by position, and count as signed. */
static struct slice template_of(const struct hit *hit, struct sink *made_up)
{
    static const char letters[] = "bhilzdns";
    static const char *const conversions[] = {"%hhd", "%hd", "%d",   "%lld",
                                              "%zd",  "%f",  "%.*s", "%s"};
    if (hit_definition(hit)->format)
        return slice_of(hit_definition(hit)->format);
    for (const char *letter = hit->signature; *letter; letter += 1 + (*letter == 'n'))
        sink_text(made_up, conversions[strchr(letters, *letter) - letters]);
    return sink_slice(made_up);
}

static bool argument_satisfies(const struct condition *condition, const struct hit *hit)
{
    char buffer[4 * TEMPLATE_ARGUMENT_LIMIT + SINK_RESERVE_LIMIT];
    struct sink made_up = sink_over(buffer, sizeof buffer);
    struct slice format = template_of(hit, &made_up);
    int index = template_find_argument(
        format, (struct slice){condition->argument,
                               strnlen(condition->argument, sizeof condition->argument)});
    const union tdft_argument *arguments = hit->arguments;
    for (struct piece piece; index >= 0 && template_next(&format, &piece);) {
        if (piece.storage == STORE_NOTHING)
            continue;
        struct value value;
        arguments = value_from_arguments(&piece, arguments, sizeof condition->text, &value);
        if (index-- == 0)
            return condition->orders & order_of_value(condition, &piece, &value);
    }
    return false;
}

static bool applies(const struct trigger *trigger, const struct hit *hit,
                    const struct finished_span *span)
{
    const struct condition *condition = &trigger->condition;
    struct module_view view = view_of(hit->module);
    struct selector selector;
    if (!selector_parse(
            (struct slice){trigger->target, strnlen(trigger->target, sizeof trigger->target)},
            &selector, NULL))
        return false;
    bool is_named = selector_matches(&selector, &view, hit->id);
    if (!condition->on_duration)
        return is_named && (!condition->orders || argument_satisfies(condition, hit));
    return span->exists && (is_named || selector_matches(&selector, &view, span->entry_id)) &&
           (condition->orders & ORDER_OF((double)span->duration_ns, condition->real));
}

unsigned triggers_due(const struct hit *hit)
{
    struct configuration *shared = &recorder.control->configuration;
    /* Pairs with the release in store_configuration. */
    uint32_t count = LOAD_ACQUIRE(shared->settings.trigger_count);
    struct finished_span span = {0};
    bool is_span_followed = false;
    unsigned due = 0;
    for (uint32_t i = 0; i < count && i < TRIGGER_LIMIT; i++) {
        struct trigger *trigger = &shared->triggers[i];
        if (trigger->condition.on_duration && !is_span_followed) {
            span = follow_span(hit);
            is_span_followed = true;
        }
        uint32_t action = trigger->action;
        if (action >= ACTION_JVM_ONLY || !applies(trigger, hit, &span))
            continue;
        uint64_t earlier = FETCH_ADD(trigger->hits, 1);
        if (earlier >= trigger->delay &&
            (trigger->match < 0 || earlier - trigger->delay < (uint64_t)trigger->match))
            due |= 1U << action;
    }
    return due;
}
