#include "analysis/trigger_fit.h"

#include "analysis/function_choice.h"
#include "analysis/functions.h"
#include "model/message.h"
#include "options/comparing.h"
#include "template/pairing.h"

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
    bool lacks_text = piece->storage == STORE_TEXT && !value->text.data;
    return lacks_text ? 0 : order_of_value(condition, piece, value);
}

static bool meets_condition(const struct condition *condition, const struct event *event,
                            const struct ended_span *span)
{
    if (!condition->orders)
        return true;
    if (!condition->on_duration)
        return condition->orders & order_of_argument(condition, event);
    if (span->name)
        return condition->orders & ORDER_OF((double)span->duration_ns, condition->real);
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
