#include "analysis/stacks.h"

#include "analysis/names.h"
#include "base/calendar.h"
#include "template/pairing.h"

struct role {
    enum {
        ROLE_UNKNOWN,
        ROLE_INSTANT,
        ROLE_OPENS,
        ROLE_CLOSES
    } kind;
    bool is_java_method;
    const struct name *name;
    struct pairing pairing;
};

typedef VECTOR(struct frame) frame_stack;

struct stacks {
    struct span_observer observer;
    VECTOR(struct role) roles;   /* by tracepoint */
    VECTOR(frame_stack) threads; /* by thread */
    struct name_table names;
    struct sink scratch;
};

struct stacks *stacks_create(struct span_observer observer)
{
    struct stacks *stacks = allocate(1, sizeof *stacks);
    stacks->observer = observer;
    stacks->scratch = sink_growing();
    return stacks;
}

void stacks_destroy(struct stacks *stacks)
{
    if (!stacks)
        return;
    for (size_t i = 0; i < stacks->threads.count; i++)
        free(stacks->threads.items[i].items);
    free(stacks->threads.items);
    free(stacks->roles.items);
    name_table_free(&stacks->names);
    sink_free(&stacks->scratch);
    free(stacks);
}

/* These j9jvmti functions fire another function's Entry, or one that was replaced. */
static void add_known_partner(const struct tracepoint *exit, struct pairing *pairing)
{
    static const struct {
        uint16_t exit;
        uint16_t entry;
    } partners[] = {{343, 344}, {389, 386}, {405, 316}, {438, 521}};
    for (size_t i = 0; strcmp(exit->component->name, "j9jvmti") == 0 && i < COUNT_OF(partners);
         i++) {
        if (partners[i].exit == exit->id && pairing->count < PAIRING_LIMIT)
            pairing->entries[pairing->count++] = partners[i].entry;
    }
}

static struct role role_of(struct stacks *stacks, const struct tracepoint *tracepoint)
{
    const struct tdft_definition *definition = tracepoint->definition;
    struct role role = {.kind = ROLE_INSTANT};
    if (!definition || (!opens_span(definition) && !closes_span(definition)))
        return role;
    role.kind = opens_span(definition) ? ROLE_OPENS : ROLE_CLOSES;
    role.is_java_method = is_java_method(tracepoint->component->name, definition);
    role.name = name_table_find(&stacks->names, role.is_java_method ? span_of("Java method")
                                                                    : entry_stem(definition->name));
    if (role.kind == ROLE_CLOSES) {
        struct module_view view = component_view(tracepoint->component);
        role.pairing = find_entries(view.definitions, view.count, tracepoint->id);
        add_known_partner(tracepoint, &role.pairing);
    }
    return role;
}

/* Method trace has one tracepoint for all methods. Its arguments are class, name and signature. */
static const struct name *method_name(struct stacks *stacks, const struct role *role,
                                      const struct event *event)
{
    struct arguments arguments;
    if (!event_decode(event, &arguments) || arguments.count < 3)
        return role->name;
    sink_rewind(&stacks->scratch, 0);
    for (size_t i = 0; i < 3; i++) {
        if (event->tracepoint->arguments[i].piece->storage != STORE_TEXT)
            return role->name;
        sink_text(&stacks->scratch, i == 1 ? "." : "");
        sink_put(&stacks->scratch, arguments.values[i].text);
    }
    return name_table_find(&stacks->names, sink_span(&stacks->scratch));
}

static inline const struct name *call_name(struct stacks *stacks, const struct role *role,
                                           const struct event *event)
{
    return role->is_java_method ? method_name(stacks, role, event) : role->name;
}

static void pop(struct stacks *stacks, frame_stack *stack, const struct event *exit)
{
    const struct frame *frame = &stack->items[--stack->count];
    if (stack->count > 0)
        stack->items[stack->count - 1].children_ns +=
            exit ? (double)elapsed_ns(frame->start_ns, exit->time_ns) : frame->children_ns;
    if (stacks->observer.closed)
        stacks->observer.closed(stacks->observer.context, frame, exit);
}

static void unwind_to(struct stacks *stacks, frame_stack *stack, size_t depth)
{
    while (stack->count > depth)
        pop(stacks, stack, NULL);
}

static struct placement open_call(struct stacks *stacks, frame_stack *stack,
                                  const struct role *role, const struct event *event)
{
    /* Entries whose exits are switched off pile up. The outer half is the likelier to be real. */
    if (stack->count == STACK_DEPTH_LIMIT)
        unwind_to(stacks, stack, STACK_DEPTH_LIMIT / 2);
    size_t depth = stack->count;
    const struct name *name = call_name(stacks, role, event);
    struct frame frame = {event->tracepoint, event->writer,  name->text,
                          name->index,       event->time_ns, .depth = depth};
    VECTOR_APPEND(*stack, frame);
    if (stacks->observer.opened)
        stacks->observer.opened(stacks->observer.context, &stack->items[depth],
                                depth ? &stack->items[depth - 1] : NULL, event);
    return (struct placement){depth, PLACED_OPENING};
}

static bool is_candidate(const struct role *role, const struct frame *frame,
                         const struct event *exit, const char *name)
{
    if (frame->entry->component != exit->tracepoint->component)
        return false;
    if (role->is_java_method)
        return frame->name == name;
    for (size_t i = 0; i < role->pairing.count; i++) {
        if (role->pairing.entries[i] == frame->entry->id)
            return true;
    }
    return false;
}

static struct placement close_call(struct stacks *stacks, frame_stack *stack,
                                   const struct role *role, const struct event *event)
{
    const char *name = call_name(stacks, role, event)->text;
    for (size_t depth = stack->count; depth-- > 0;) {
        if (is_candidate(role, &stack->items[depth], event, name)) {
            unwind_to(stacks, stack, depth + 1);
            pop(stacks, stack, event);
            return (struct placement){depth, PLACED_CLOSING};
        }
        if (role->pairing.is_guess && !role->is_java_method)
            break;
    }
    return (struct placement){stack->count, PLACED_INSTANT};
}

struct placement stacks_feed(struct stacks *stacks, const struct event *event)
{
    frame_stack *stack = VECTOR_AT(stacks->threads, event_thread(event)->index);
    if (!event->tracepoint)
        unwind_to(stacks, stack, 0);
    if (!event->tracepoint || event->is_reserved)
        return (struct placement){stack->count, PLACED_INSTANT};
    struct role *role = VECTOR_AT(stacks->roles, event->tracepoint->index);
    if (role->kind == ROLE_UNKNOWN)
        *role = role_of(stacks, event->tracepoint);
    if (role->kind == ROLE_OPENS)
        return open_call(stacks, stack, role, event);
    if (role->kind == ROLE_CLOSES)
        return close_call(stacks, stack, role, event);
    return (struct placement){stack->count, PLACED_INSTANT};
}

const struct frame *stacks_open_calls(const struct stacks *stacks, const struct thread *thread,
                                      size_t *count)
{
    *count = thread->index < stacks->threads.count ? stacks->threads.items[thread->index].count : 0;
    return *count ? stacks->threads.items[thread->index].items : NULL;
}

void stacks_unwind(struct stacks *stacks)
{
    for (size_t i = 0; i < stacks->threads.count; i++)
        unwind_to(stacks, &stacks->threads.items[i], 0);
}
