#include "runtime/triggers/triggers.h"

#include "runtime/ring/recorder.h"
#include "runtime/triggers/conditions.h"
#include "runtime/triggers/function_hit.h"
#include "runtime/triggers/open_spans.h"
#include "runtime/triggers/screens.h"

static bool argument_satisfies(const struct condition *condition, const struct hit *hit)
{
    struct piece piece;
    int place = hit->lacks_arguments ? -1 : find_subject(condition, hit, &piece);
    return place >= 0 && subject_satisfies(condition, &piece, hit->arguments + place,
                                           hit->sizes ? hit->sizes + place : NULL);
}

static bool applies(const struct trigger *trigger, const struct hit *hit,
                    const struct finished_span *span)
{
    const struct condition *condition = &trigger->condition;
    if (!condition->on_duration)
        return clause_names(trigger, hit->module, hit->id) &&
               (!condition->orders || argument_satisfies(condition, hit));
    return span->exists && duration_satisfies(condition, span->duration_ns) &&
           (clause_names(trigger, hit->module, hit->id) ||
            clause_names(trigger, hit->module, span->entry_id));
}

unsigned triggers_due(const struct hit *hit)
{
    struct configuration *shared = &recorder.control->configuration;
    /* Pairs with the release in store_configuration. */
    uint32_t count = LOAD_ACQUIRE(shared->settings.trigger_count);
    const struct function_hit *call = as_function_hit(hit);
    struct finished_span span = call ? call->span : (struct finished_span){0};
    bool is_span_followed = call != NULL;
    unsigned due = 0;
    if (!hit->is_failed_assertion && !hit->lacks_arguments)
        screen_prepare(hit);
    for (uint32_t i = 0; i < count && i < TRIGGER_LIMIT; i++) {
        struct trigger *trigger = &shared->triggers[i];
        if (trigger->condition.on_duration && !is_span_followed) {
            span = follow_span(hit);
            is_span_followed = true;
        }
        if (trigger_pattern(trigger).size > 0 && !(call && call->clauses >> i & 1))
            continue;
        uint32_t action = trigger->action;
        if (action >= ACTION_COUNT || !applies(trigger, hit, &span))
            continue;
        uint64_t earlier = FETCH_ADD(trigger->hits, 1);
        if (earlier >= trigger->delay &&
            (trigger->match < 0 || earlier - trigger->delay < (uint64_t)trigger->match))
            due |= 1U << action;
    }
    return due;
}
