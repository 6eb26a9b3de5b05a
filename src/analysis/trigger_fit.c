#include "analysis/trigger_fit.h"

#include "analysis/function_choice.h"
#include "analysis/functions.h"
#include "model/message.h"
#include "template/pairing.h"

#include <math.h>

static unsigned order_of(long double value, long double bound)
{
    if (value == bound)
        return ORDER_EQUAL;
    return value < bound ? ORDER_LESS : ORDER_GREATER;
}

static unsigned order_of_text(struct slice text, struct slice bound)
{
    int order = memcmp(text.data, bound.data, slice_first(bound, text.size).size);
    return order ? order_of(order, 0) : order_of(text.size, bound.size);
}

/* 0 where they cannot be compared. */
static unsigned order_of_argument(const struct condition *condition, const struct event *event)
{
    const struct tracepoint *tracepoint = event->tracepoint;
    int index = template_find_argument(slice_of(tracepoint->definition->format),
                                       slice_of(condition->argument));
    struct arguments arguments;
    if (index < 0 || !event_decode(event, &arguments) || (size_t)index >= arguments.count)
        return 0;
    const struct piece *piece = tracepoint->arguments[index].piece;
    const struct value *value = &arguments.values[index];
    if (piece->storage == STORE_TEXT)
        return value->text.data ? order_of_text(value->text, slice_of(condition->text)) : 0;
    if (!condition->is_number)
        return piece->letter == 'c' ? order_of((char)value->bits, condition->text[0]) : 0;
    if (piece->storage == STORE_DOUBLE)
        return order_of(value->real, condition->real);
    /* A double would round a large integer. */
    bool is_integer = (double)condition->magnitude == fabs(condition->real);
    long double integer = (long double)condition->magnitude * (condition->is_negative ? -1 : 1);
    return order_of(piece->is_signed ? (long double)(int64_t)value->bits : value->bits,
                    is_integer ? integer : condition->real);
}

static bool meets_condition(const struct condition *condition, const struct event *event,
                            const struct ended_span *span)
{
    if (!condition->orders)
        return true;
    if (!condition->on_duration)
        return condition->orders & order_of_argument(condition, event);
    if (span->name)
        return condition->orders & order_of(span->duration_ns, condition->real);
    /* A call that has outlasted its Entry in the ring was a long one. */
    return closes_span(event->tracepoint->definition) && event_thread(event)->lacks_old_events &&
           (condition->orders & ORDER_GREATER);
}

static bool is_armed_by(const struct trigger *trigger, const struct tracepoint *tracepoint)
{
    struct module_view view = component_view(tracepoint->component);
    struct clause clause = {.trigger = *trigger};
    if (tracepoint->id >= view.count ||
        !selector_parse(slice_of(trigger->target), &clause.selector, NULL))
        return false;
    unsigned char *active = allocate(view.count, 1);
    clause_arms(&clause, &view, active);
    bool is_armed = active[tracepoint->id] != 0;
    free(active);
    return is_armed;
}

static bool is_of_function(struct slice pattern, const struct event *event)
{
    const struct code_place *place = function_call_of(event).place;
    if (!place)
        return false;
    struct sink name = sink_growing();
    put_function_name(&name, place);
    bool matches = pattern_covers_function(pattern, sink_string(&name));
    sink_free(&name);
    return matches;
}

static bool trigger_fits_event(const struct trigger *trigger, const struct event *event,
                               const struct ended_span *span)
{
    struct slice pattern = trigger_pattern(trigger);
    return is_armed_by(trigger, event->tracepoint) &&
           (pattern.size == 0 || is_of_function(pattern, event)) &&
           meets_condition(&trigger->condition, event, span);
}

bool clause_fits_event(const struct clause *clause, enum action action, const struct event *event,
                       const struct ended_span *span)
{
    if (clause->negated || !event->tracepoint->definition)
        return false;
    if (clause->trigger.action == action && trigger_fits_event(&clause->trigger, event, span))
        return true;
    struct trigger on_exit = exit_trigger_of(clause);
    return clause->has_exit_action && on_exit.action == action &&
           trigger_fits_event(&on_exit, event, span);
}
