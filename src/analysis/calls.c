#include "analysis/calls.h"

#include "analysis/functions.h"
#include "base/calendar.h"
#include "model/names.h"
#include "template/pairing.h"

enum {
    SHALLOW_DEPTH = 2048 /* a thread may always nest this deep, whatever the others do */
};

struct role {
    enum {
        ROLE_UNKNOWN,
        ROLE_INSTANT,
        ROLE_OPENS,
        ROLE_CLOSES
    } kind;
    bool is_java_method;
    bool is_function;
    bool is_only_reserved; /* else an event from the exception buffer is a second copy */
    const struct name *name;
    struct pairing pairing;            /* of an Exit */
    size_t entry_names[PAIRING_LIMIT]; /* the name index of each entry in `pairing` */
    bool has_listed_exits;
    id_list exits; /* of an Entry */
};

struct call_stack {
    VECTOR(struct call) calls;
    VECTOR(uint32_t) innermost; /* by name: 1 + the depth of its innermost open call, or 0 */
};

typedef VECTOR(const struct name *) place_names;

struct calls {
    struct call_observer observer;
    VECTOR(struct role) roles;         /* by tracepoint */
    VECTOR(struct call_stack) threads; /* by thread */
    size_t open_count;
    bool was_too_deep;
    struct name_table names;
    VECTOR(place_names) functions; /* by process */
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
    for (size_t i = 0; i < calls->threads.count; i++) {
        free(calls->threads.items[i].calls.items);
        free(calls->threads.items[i].innermost.items);
    }
    free(calls->threads.items);
    for (size_t i = 0; i < calls->roles.count; i++)
        free(calls->roles.items[i].exits.items);
    free(calls->roles.items);
    for (size_t i = 0; i < calls->functions.count; i++)
        free(calls->functions.items[i].items);
    free(calls->functions.items);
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
    role.is_function = traces_functions(tracepoint->component);
    role.name = name_table_find(&calls->names, role.is_java_method ? slice_of("Java method")
                                                                   : entry_stem(definition->name));
    if (role.kind == ROLE_CLOSES) {
        struct module_view view = component_view(tracepoint->component);
        role.pairing = find_entries(view.definitions, view.count, tracepoint->id);
        uint16_t partner;
        if (find_known_partner(tracepoint->component, tracepoint->id, &partner) &&
            role.pairing.count < PAIRING_LIMIT)
            role.pairing.entries[role.pairing.count++] = partner;
        for (size_t i = 0; i < role.pairing.count; i++) {
            uint16_t id = role.pairing.entries[i];
            const char *entry = id < view.count ? view.definitions[id].name : NULL;
            role.entry_names[i] =
                name_table_find(&calls->names, entry_stem(entry ? entry : ""))->index;
        }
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

static const struct name *function_name(struct calls *calls, const struct role *role,
                                        const struct code_place *place, const struct event *event)
{
    if (!place)
        return role->name;
    place_names *names = VECTOR_AT(calls->functions, event_process(event)->index);
    const struct name **name = VECTOR_AT(*names, place->index);
    if (!*name) {
        sink_rewind(&calls->scratch, 0);
        put_function_name(&calls->scratch, place);
        *name = name_table_find(&calls->names, sink_slice(&calls->scratch));
    }
    return *name;
}

static inline const struct name *call_name(struct calls *calls, const struct role *role,
                                           const struct event *event)
{
    return role->is_java_method ? method_name(calls, role, event) : role->name;
}

static void pop(struct calls *calls, struct call_stack *open, const struct event *exit)
{
    const struct call *call = &open->calls.items[--open->calls.count];
    double duration = exit ? (double)call_duration_ns(call, exit) : 0;
    calls->open_count--;
    open->innermost.items[call->name_index] = call->namesake;
    if (call->depth > 0)
        open->calls.items[call->depth - 1].children_ns += exit ? duration : call->children_ns;
    if (call->namesake)
        open->calls.items[call->namesake - 1].recursion_ns += exit ? duration : call->recursion_ns;
    if (calls->observer.closed)
        calls->observer.closed(calls->observer.context, call, exit);
}

static void unwind_to(struct calls *calls, struct call_stack *open, size_t depth)
{
    while (open->calls.count > depth)
        pop(calls, open, NULL);
}

static struct placement open_call(struct calls *calls, struct call_stack *open,
                                  const struct role *role, const struct event *event)
{
    /* The outer half is the likelier to be real. */
    if (calls->open_count >= OPEN_CALL_LIMIT && open->calls.count >= SHALLOW_DEPTH) {
        unwind_to(calls, open, open->calls.count / 2);
        calls->was_too_deep = true;
    }
    struct function_call function = {0};
    const struct name *name = call_name(calls, role, event);
    if (role->is_function) {
        function = function_call_of(event);
        name = function_name(calls, role, function.place, event);
    }
    /* Their exits came while nothing was being recorded. */
    while (function.nesting && open->calls.count > 0 &&
           open->calls.items[open->calls.count - 1].nesting >= function.nesting)
        pop(calls, open, NULL);
    size_t depth = open->calls.count;
    uint32_t *innermost = VECTOR_AT(open->innermost, name->index);
    struct call call = {.entry = event->tracepoint,
                        .writer = event->writer,
                        .name = name->text,
                        .name_index = name->index,
                        .start_ns = event->steady_ns,
                        .start_time_ns = event->time_ns,
                        .namesake = *innermost,
                        .nesting = function.nesting,
                        .depth = depth};
    *innermost = (uint32_t)depth + 1;
    VECTOR_APPEND(open->calls, call);
    calls->open_count++;
    if (calls->observer.opened)
        calls->observer.opened(calls->observer.context, &open->calls.items[depth],
                               depth ? &open->calls.items[depth - 1] : NULL, event);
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

static size_t innermost_named(const struct call_stack *open, size_t name_index)
{
    return name_index < open->innermost.count ? open->innermost.items[name_index] : 0;
}

/*
 * 1 + the depth of the call that an exit closes, or 0. It looks only at calls with a fitting name,
 * so that an exit without an entry does not cost a walk down the whole stack.
 */
static size_t find_closed(const struct call_stack *open, const struct role *role,
                          const struct event *exit, const struct name *name)
{
    size_t top = open->calls.count;
    if (top == 0 || is_candidate(role, &open->calls.items[top - 1], exit, name->text))
        return top;
    if (role->pairing.is_guess && !role->is_java_method)
        return 0;
    size_t found = 0;
    for (size_t i = 0; i < (role->is_java_method ? 1U : role->pairing.count); i++) {
        size_t at =
            innermost_named(open, role->is_java_method ? name->index : role->entry_names[i]);
        while (at > found && !is_candidate(role, &open->calls.items[at - 1], exit, name->text))
            at = open->calls.items[at - 1].namesake;
        found = at > found ? at : found;
    }
    return found;
}

/* The same for a traced function, whose depth tells one recursive call from another. */
static size_t find_returning(struct calls *calls, const struct call_stack *open,
                             const struct role *role, const struct event *exit)
{
    struct function_call function = function_call_of(exit);
    size_t at = innermost_named(open, function_name(calls, role, function.place, exit)->index);
    while (at > 0 && open->calls.items[at - 1].nesting > function.nesting)
        at = open->calls.items[at - 1].namesake;
    return at > 0 && open->calls.items[at - 1].nesting == function.nesting ? at : 0;
}

static struct placement close_call(struct calls *calls, struct call_stack *open,
                                   const struct role *role, const struct event *event)
{
    size_t found = role->is_function
                       ? find_returning(calls, open, role, event)
                       : find_closed(open, role, event, call_name(calls, role, event));
    if (found == 0)
        return (struct placement){open->calls.count, PLACED_INSTANT};
    unwind_to(calls, open, found);
    pop(calls, open, event);
    return (struct placement){found - 1, PLACED_CLOSING};
}

struct placement calls_feed(struct calls *calls, const struct event *event)
{
    struct call_stack *open = VECTOR_AT(calls->threads, event_thread(event)->index);
    if (!event->tracepoint) {
        unwind_to(calls, open, 0);
        return (struct placement){0, PLACED_INSTANT};
    }
    struct role *role = VECTOR_AT(calls->roles, event->tracepoint->index);
    if (role->kind == ROLE_UNKNOWN)
        *role = role_of(calls, event->tracepoint);
    if (event->is_reserved && !role->is_only_reserved)
        return (struct placement){open->calls.count, PLACED_INSTANT};
    if (role->kind == ROLE_OPENS)
        return open_call(calls, open, role, event);
    if (role->kind == ROLE_CLOSES)
        return close_call(calls, open, role, event);
    return (struct placement){open->calls.count, PLACED_INSTANT};
}

const struct call *calls_still_open(const struct calls *calls, const struct thread *thread,
                                    size_t *count)
{
    *count =
        thread->index < calls->threads.count ? calls->threads.items[thread->index].calls.count : 0;
    return *count ? calls->threads.items[thread->index].calls.items : NULL;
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

const char *calls_depth_warning(const struct calls *calls)
{
    _Static_assert(OPEN_CALL_LIMIT == 1048576, "the text gives the limit");
    if (!calls->was_too_deep)
        return NULL;
    return "Calls nest too deep: more than 1,048,576 were open at once, as when Entries are "
           "recorded without their Exits. The inner ones count as unfinished, and their exits may "
           "close outer ones.";
}

void calls_warn_if_too_deep(const struct calls *calls, struct trace *trace)
{
    const char *warning = calls_depth_warning(calls);
    if (warning)
        log_say(&trace->log, "warning", "%s", warning);
}
