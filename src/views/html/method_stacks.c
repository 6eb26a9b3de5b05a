#include "views/html/method_stacks.h"

#include "analysis/tracepoint_ids.h"

static void observe(void *context, const struct open_sample *sample)
{
    struct method_stacks *stacks = context;
    struct sample_start *start = VECTOR_AT(stacks->starts, sample->thread->index);
    if (start->is_open && start->place != NOT_KEPT) {
        struct slice frames = {(const char *)sample->frames.items,
                               sample->frames.count * sizeof *sample->frames.items};
        size_t index = find_counted(&stacks->unsettled, frames, stacks->held)->index;
        *VECTOR_PUSH(stacks->events) =
            (struct sampled_event){sample->thread->index, start->place, (uint32_t)index};
    }
    start->is_open = false;
}

void method_stacks_start(struct method_stacks *stacks, size_t *held)
{
    *stacks = (struct method_stacks){.samples = {.observe = observe, .context = stacks}};
    stacks->held = held;
}

void method_stacks_feed(struct method_stacks *stacks, const struct event *event, size_t place)
{
    /* The cpu probe's samples have their stacks already. */
    if (event->tracepoint && is_of_component(event->tracepoint, "probe_cpu"))
        return;
    samples_feed_any(&stacks->samples, event);
    size_t thread = event_thread(event)->index;
    struct sample_start *start = VECTOR_AT(stacks->starts, thread);
    if (!start->is_open && VECTOR_AT(stacks->samples.open, thread)->frames.count > 0)
        *start = (struct sample_start){true, place};
}

static uint32_t settle(struct method_stacks *stacks, const struct name *unsettled,
                       struct stack_dictionary *dictionary)
{
    size_t count = unsettled->size / sizeof(const char *);
    const char **names = allocate(count, sizeof *names);
    memcpy(names, unsettled->text, unsettled->size);
    for (size_t i = 0; i < count; i++)
        names[i] = settled_name(&stacks->samples.methods, names[i]);
    uint32_t number = number_named_stack(dictionary, names, count);
    free(names);
    return number;
}

void method_stacks_finish(struct method_stacks *stacks, struct stack_dictionary *dictionary)
{
    samples_finish(&stacks->samples);
    uint32_t *numbers = allocate(stacks->unsettled.all.count + 1, sizeof *numbers);
    for (size_t i = 0; i < stacks->unsettled.all.count; i++)
        numbers[i] = settle(stacks, stacks->unsettled.all.items[i], dictionary);
    for (size_t i = 0; i < stacks->events.count; i++)
        stacks->events.items[i].stack = numbers[stacks->events.items[i].stack];
    free(numbers);
}

void method_stacks_free(struct method_stacks *stacks)
{
    samples_free(&stacks->samples);
    name_table_free(&stacks->unsettled);
    free(stacks->starts.items);
    free(stacks->events.items);
}
