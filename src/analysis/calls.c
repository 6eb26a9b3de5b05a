#include "analysis/calls.h"

#include "base/calendar.h"
#include "model/names.h"
#include "template/pairing.h"

struct role {
    enum {
        ROLE_UNKNOWN,
        ROLE_INSTANT,
        ROLE_OPENS,
        ROLE_CLOSES
    } kind;
    bool is_java_method;
    bool is_only_reserved; /* else an event from the exception buffer is a second copy */
    const struct name *name;
    struct pairing pairing; /* of an Exit */
    bool has_listed_exits;
    id_list exits; /* of an Entry */
};

typedef VECTOR(struct call) call_list;

struct calls {
    struct call_observer observer;
    VECTOR(struct role) roles; /* by tracepoint */
    VECTOR(call_list) threads; /* by thread */
    struct name_table names;
    struct sink scratch;
};

struct calls *calls_create(struct call_observer observer)
{
    struct calls *calls = allocate(1, sizeof *calls);
    calls->observer = observer;
    calls->scratch = sink_growing();
    return calls;
}

void calls_destroy(struct calls *calls)
{
    if (!calls)
        return;
    for (size_t i = 0; i < calls->threads.count; i++)
        free(calls->threads.items[i].items);
    free(calls->threads.items);
    for (size_t i = 0; i < calls->roles.count; i++)
        free(calls->roles.items[i].exits.items);
    free(calls->roles.items);
    name_table_free(&calls->names);
    sink_free(&calls->scratch);
    free(calls);
}

/* These j9jvmti functions fire another function's Entry, or one that was replaced. */
static bool find_known_partner(const struct component *component, size_t exit, uint16_t *entry)
{
    static const struct {
        uint16_t exit;
        uint16_t entry;
    } partners[] = {{343, 344}, {389, 386}, {405, 316}, {438, 521}};
    for (size_t i = 0; i < COUNT_OF(partners); i++) {
        *entry = partners[i].entry;
        if (partners[i].exit == exit && strcmp(component->name, "j9jvmti") == 0)
            return true;
    }
    return false;
}

static bool goes_only_to_exception_buffer(const struct tracepoint *tracepoint)
{
    const struct component *component = tracepoint->component;
    return component->active && tracepoint->id < component->stored.count &&
           !(component->active[tracepoint->id] & (TDFT_TO_MINIMAL | TDFT_TO_MAXIMAL));
}

static struct role role_of(struct calls *calls, const struct tracepoint *tracepoint)
{
    const struct tdft_definition *definition = tracepoint->definition;
    struct role role = {.kind = ROLE_INSTANT};
    if (!definition || (!opens_span(definition) && !closes_span(definition)))
        return role;
    role.kind = opens_span(definition) ? ROLE_OPENS : ROLE_CLOSES;
    role.is_only_reserved = goes_only_to_exception_buffer(tracepoint);
    role.is_java_method = is_java_method(tracepoint->component->name, definition);
    role.name = name_table_find(&calls->names, role.is_java_method ? slice_of("Java method")
                                                                   : entry_stem(definition->name));
    if (role.kind == ROLE_CLOSES) {
        struct module_view view = component_view(tracepoint->component);
        role.pairing = find_entries(view.definitions, view.count, tracepoint->id);
        uint16_t partner;
        if (find_known_partner(tracepoint->component, tracepoint->id, &partner) &&
            role.pairing.count < PAIRING_LIMIT)
            role.pairing.entries[role.pairing.count++] = partner;
    }
    return role;
}

/* Method trace has one tracepoint for all methods. Its arguments are class, name and signature. */
static const struct name *method_name(struct calls *calls, const struct role *role,
                                      const struct event *event)
{
    struct arguments arguments;
    if (!event_decode(event, &arguments) || arguments.count < 3)
        return role->name;
    sink_rewind(&calls->scratch, 0);
    for (size_t i = 0; i < 3; i++) {
        if (event->tracepoint->arguments[i].piece->storage != STORE_TEXT)
            return role->name;
        sink_text(&calls->scratch, i == 1 ? "." : "");
        sink_put(&calls->scratch, arguments.values[i].text);
    }
    return name_table_find(&calls->names, sink_slice(&calls->scratch));
}

static inline const struct name *call_name(struct calls *calls, const struct role *role,
                                           const struct event *event)
{
    return role->is_java_method ? method_name(calls, role, event) : role->name;
}

static void pop(struct calls *calls, call_list *open, const struct event *exit)
{
    const struct call *call = &open->items[--open->count];
    if (open->count > 0)
        open->items[open->count - 1].children_ns +=
            exit ? (double)call_duration_ns(call, exit) : call->children_ns;
    if (calls->observer.closed)
        calls->observer.closed(calls->observer.context, call, exit);
}

static void unwind_to(struct calls *calls, call_list *open, size_t depth)
{
    while (open->count > depth)
        pop(calls, open, NULL);
}

static struct placement open_call(struct calls *calls, call_list *open, const struct role *role,
                                  const struct event *event)
{
    /* Entries whose exits are switched off pile up. The outer half is the likelier to be real. */
    if (open->count == CALL_DEPTH_LIMIT)
        unwind_to(calls, open, CALL_DEPTH_LIMIT / 2);
    size_t depth = open->count;
    const struct name *name = call_name(calls, role, event);
    struct call call = {.entry = event->tracepoint,
                        .writer = event->writer,
                        .name = name->text,
                        .name_index = name->index,
                        .start_ns = event->steady_ns,
                        .start_time_ns = event->time_ns,
                        .depth = depth};
    VECTOR_APPEND(*open, call);
    if (calls->observer.opened)
        calls->observer.opened(calls->observer.context, &open->items[depth],
                               depth ? &open->items[depth - 1] : NULL, event);
    return (struct placement){depth, PLACED_OPENING};
}

static bool is_candidate(const struct role *role, const struct call *call, const struct event *exit,
                         const char *name)
{
    if (call->entry->component != exit->tracepoint->component)
        return false;
    if (role->is_java_method)
        return call->name == name;
    for (size_t i = 0; i < role->pairing.count; i++) {
        if (role->pairing.entries[i] == call->entry->id)
            return true;
    }
    return false;
}

static struct placement close_call(struct calls *calls, call_list *open, const struct role *role,
                                   const struct event *event)
{
    const char *name = call_name(calls, role, event)->text;
    for (size_t depth = open->count; depth-- > 0;) {
        if (is_candidate(role, &open->items[depth], event, name)) {
            unwind_to(calls, open, depth + 1);
            pop(calls, open, event);
            return (struct placement){depth, PLACED_CLOSING};
        }
        if (role->pairing.is_guess && !role->is_java_method)
            break;
    }
    return (struct placement){open->count, PLACED_INSTANT};
}

struct placement calls_feed(struct calls *calls, const struct event *event)
{
    call_list *open = VECTOR_AT(calls->threads, event_thread(event)->index);
    if (!event->tracepoint) {
        unwind_to(calls, open, 0);
        return (struct placement){0, PLACED_INSTANT};
    }
    struct role *role = VECTOR_AT(calls->roles, event->tracepoint->index);
    if (role->kind == ROLE_UNKNOWN)
        *role = role_of(calls, event->tracepoint);
    if (event->is_reserved && !role->is_only_reserved)
        return (struct placement){open->count, PLACED_INSTANT};
    if (role->kind == ROLE_OPENS)
        return open_call(calls, open, role, event);
    if (role->kind == ROLE_CLOSES)
        return close_call(calls, open, role, event);
    return (struct placement){open->count, PLACED_INSTANT};
}

const struct call *calls_still_open(const struct calls *calls, const struct thread *thread,
                                    size_t *count)
{
    *count = thread->index < calls->threads.count ? calls->threads.items[thread->index].count : 0;
    return *count ? calls->threads.items[thread->index].items : NULL;
}

static bool can_close(const struct tracepoint *entry, size_t id)
{
    const struct component *component = entry->component;
    struct module_view view = component_view(component);
    const struct tdft_definition *exit = &view.definitions[id];
    uint16_t partner;
    if (exit->obsolete || !exit->name || !closes_span(exit))
        return false;
    if (is_java_method(component->name, entry->definition))
        return is_java_method(component->name, exit);
    return is_pair(view.definitions, view.count, entry->id, id) ||
           (find_known_partner(component, id, &partner) && partner == entry->id);
}

const id_list *calls_exits_of(struct calls *calls, const struct tracepoint *entry)
{
    struct role *role = VECTOR_AT(calls->roles, entry->index);
    size_t count = role->has_listed_exits ? 0 : component_view(entry->component).count;
    for (size_t id = 0; id < count; id++) {
        if (can_close(entry, id))
            *VECTOR_PUSH(role->exits) = (uint32_t)id;
    }
    role->has_listed_exits = true;
    return &role->exits;
}

void calls_unwind(struct calls *calls)
{
    for (size_t i = 0; i < calls->threads.count; i++)
        unwind_to(calls, &calls->threads.items[i], 0);
}
