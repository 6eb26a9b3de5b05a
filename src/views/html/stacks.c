#include "views/html/stacks.h"

#include "base/escape.h"
#include "model/stack.h"

struct stack_dictionary stack_dictionary_create(void)
{
    return (struct stack_dictionary){.known = {.record_size = sizeof(uint32_t)},
                                     .text = sink_growing(),
                                     .key = sink_growing(),
                                     .indexes = sink_growing()};
}

void stack_dictionary_free(struct stack_dictionary *dictionary)
{
    name_table_free(&dictionary->frames);
    name_table_free(&dictionary->stacks);
    name_table_free(&dictionary->known);
    sink_free(&dictionary->text);
    sink_free(&dictionary->key);
    sink_free(&dictionary->indexes);
}

struct name *find_counted(struct name_table *table, struct slice text, size_t *held)
{
    size_t count = table->all.count;
    struct name *name = name_table_find(table, text);
    if (table->all.count > count)
        *held += sizeof *name + table->record_size + text.size;
    return name;
}

static void add_frame(struct stack_dictionary *dictionary, struct slice name, const char *line,
                      size_t *held)
{
    sink_rewind(&dictionary->key, 0);
    escape_for_terminal(&dictionary->key, name);
    sink_char(&dictionary->key, '\t');
    escape_for_terminal(&dictionary->key, slice_of(line));
    uint32_t index =
        (uint32_t)find_counted(&dictionary->frames, sink_slice(&dictionary->key), held)->index;
    sink_bytes(&dictionary->indexes, &index, sizeof index);
}

static uint32_t end_stack(struct stack_dictionary *dictionary, size_t *held)
{
    size_t index = find_counted(&dictionary->stacks, sink_slice(&dictionary->indexes), held)->index;
    sink_rewind(&dictionary->indexes, 0);
    return 1 + (uint32_t)index;
}

static uint32_t walk_stack(struct stack_dictionary *dictionary, const struct event *event,
                           const struct arguments *arguments, size_t *held)
{
    struct stack_walk walk;
    stack_walk_start(&walk, event, arguments);
    for (struct frame frame; stack_walk_next(&walk, &frame);) {
        sink_rewind(&dictionary->text, 0);
        put_frame_name(&dictionary->text, &frame);
        add_frame(dictionary, sink_slice(&dictionary->text), frame.source.line, held);
    }
    return end_stack(dictionary, held);
}

uint32_t number_named_stack(struct stack_dictionary *dictionary, const char *const *names,
                            size_t count)
{
    size_t held = 0;
    for (size_t i = 0; i < count; i++)
        add_frame(dictionary, slice_of(names[i]), NULL, &held);
    return end_stack(dictionary, &held);
}

static void put_key(struct sink *key, const struct event *event, const struct arguments *arguments)
{
    const struct tracepoint *tracepoint = event->tracepoint;
    sink_rewind(key, 0);
    if (event->stack_number) {
        size_t added[] = {tracepoint->index, event->stack_number};
        sink_bytes(key, added, sizeof added);
        return;
    }
    size_t parts[] = {tracepoint->index, arguments->stack_number, arguments->stack.size};
    sink_bytes(key, parts, sizeof parts);
    for (size_t i = 0; i < arguments->count; i++) {
        if (tracepoint->arguments[i].piece->code != CODE_NONE)
            sink_bytes(key, &arguments->values[i].bits, sizeof(uint64_t));
    }
}

uint32_t number_stack(struct stack_dictionary *dictionary, const struct event *event,
                      const struct arguments *arguments, size_t *held)
{
    if (!event_has_stack(event, arguments))
        return 0;
    if (arguments->stack_number == 0)
        return walk_stack(dictionary, event, arguments, held);
    put_key(&dictionary->key, event, arguments);
    uint32_t *number = find_counted(&dictionary->known, sink_slice(&dictionary->key), held)->record;
    if (*number == 0)
        *number = walk_stack(dictionary, event, arguments, held);
    return *number;
}
