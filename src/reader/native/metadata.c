/* The records that describe a process and its modules. */
#include "reader/native/recording.h"

static struct slice take_string(struct slice *payload)
{
    return slice_take_until(payload, '\0');
}

/* The index of the module that owns a record id, or -1. */
static ptrdiff_t owner_of(const struct recording *recording, uint32_t id)
{
    return id < recording->module_of.count ? (ptrdiff_t)recording->module_of.items[id] - 1 : -1;
}

static bool read_module(struct trace *trace, struct recording *recording, struct slice payload)
{
    struct module_record stored;
    if (!payload_take(&payload, &stored, sizeof stored) || stored.count > TRACEPOINT_LIMIT ||
        stored.first_id < FIRST_TRACEPOINT_ID ||
        stored.first_id > RECORD_ID_COUNT - (stored.count ? stored.count : 1) ||
        recording->modules.count == MODULE_LIMIT)
        return false;
    /* Each segment of a recording repeats the modules. */
    uint32_t end = stored.first_id + (stored.count ? stored.count : 1);
    for (uint32_t id = stored.first_id; id < end; id++) {
        if (owner_of(recording, id) >= 0)
            return id == stored.first_id;
    }
    struct slice name = slice_first(take_string(&payload), NAME_LIMIT);
    struct component *component = component_create(trace, recording->process, name,
                                                   slice_first(take_string(&payload), NAME_LIMIT));
    struct module *module = module_create(recording->process->path);
    module->name = component->name;
    module->auxiliary = stored.flags & MODULE_AUXILIARY;
    VECTOR_EXTEND(module->definitions, stored.count);
    component->module = module;
    component->stored = stored;
    *VECTOR_PUSH(recording->modules) = module;
    for (uint32_t id = stored.first_id; id < end; id++)
        *VECTOR_AT(recording->module_of, id) = (uint16_t)recording->modules.count;
    return true;
}

static bool read_tracepoint(struct recording *recording, struct slice payload)
{
    struct tracepoint_record stored;
    ptrdiff_t owner =
        payload_take(&payload, &stored, sizeof stored) ? owner_of(recording, stored.id) : -1;
    if (owner < 0 || stored.type > TYPE_COUNT)
        return false;
    struct module *module = recording->modules.items[owner];
    size_t id = stored.id - recording->process->components.items[owner]->stored.first_id;
    if (id >= module->definitions.count || module->definitions.items[id].groups)
        return true;
    struct tdft_definition *definition = &module->definitions.items[id];
    *definition = (struct tdft_definition){
        .level = stored.level,
        .overhead = stored.overhead,
        .type = stored.type,
        .obsolete = stored.flags & TRACEPOINT_OBSOLETE,
    };
    definition->name = arena_copy(&module->strings, take_string(&payload));
    definition->groups = arena_copy(&module->strings, take_string(&payload));
    if (!(stored.flags & TRACEPOINT_NO_TEMPLATE))
        definition->format = arena_copy(&module->strings, take_string(&payload));
    return true;
}

static bool read_active(struct trace *trace, struct recording *recording, struct slice payload)
{
    uint32_t first_id;
    ptrdiff_t owner =
        payload_take(&payload, &first_id, sizeof first_id) ? owner_of(recording, first_id) : -1;
    if (owner < 0)
        return false;
    struct component *component = recording->process->components.items[owner];
    if (payload.size != component->stored.count)
        return false;
    if (recording->is_reading_newest || !component->active)
        component->active = (const uint8_t *)arena_copy(&trace->arena, payload);
    return true;
}

static bool read_status(struct trace *trace, struct recording *recording, struct slice payload)
{
    struct status_record status;
    if (!payload_take(&payload, &status, sizeof status) ||
        status.loss_count > payload.size / sizeof(struct loss))
        return false;
    if (!recording->is_reading_newest)
        return true;
    recording->losses.count = 0;
    for (uint32_t i = 0; i < status.loss_count; i++)
        payload_take(&payload, VECTOR_PUSH(recording->losses), sizeof(struct loss));
    recording->process->is_suspended = status.suspended;
    recording->process->options = arena_copy(&trace->arena, take_string(&payload));
    return true;
}

static bool read_symbol(struct trace *trace, struct process *process, struct slice payload)
{
    struct symbol_record stored;
    if (!payload_take(&payload, &stored, sizeof stored))
        return false;
    struct symbol *symbol = VECTOR_PUSH(process->symbols);
    *symbol = (struct symbol){.address = stored.address, .since_ns = stored.since_ns};
    symbol->function = arena_copy(&trace->arena, take_string(&payload));
    symbol->source = arena_copy(&trace->arena, take_string(&payload));
    symbol->object = arena_copy(&trace->arena, take_string(&payload));
    return true;
}

static bool read_record(struct trace *trace, struct recording *recording,
                        const struct record *record)
{
    struct slice payload = record->payload;
    switch (record->header.id) {
    case RECORD_PROPERTY: {
        struct slice key = take_string(&payload);
        process_set_property(trace, recording->process, key, take_string(&payload));
        return true;
    }
    case RECORD_MODULE:
        return read_module(trace, recording, payload);
    case RECORD_TRACEPOINT:
        return read_tracepoint(recording, payload);
    case RECORD_ACTIVE:
        return read_active(trace, recording, payload);
    case RECORD_STATUS:
        return read_status(trace, recording, payload);
    case RECORD_SYMBOL:
        return read_symbol(trace, recording->process, payload);
    default: /* from a later release */
        return true;
    }
}

bool metadata_read(struct trace *trace, struct recording *recording, struct slice records)
{
    bool good = true;
    for (struct record record; record_next(&records, &record);)
        good = read_record(trace, recording, &record) && good;
    return good && records.size == 0;
}

/* Modules of OMR's ABI carry no templates, and a small ring has no room for all. */
static void borrow_missing_templates(struct trace *trace, const struct component *component,
                                     struct module *module)
{
    const struct module *lender = NULL;
    for (size_t id = 0; id < module->definitions.count; id++) {
        struct tdft_definition *definition = &module->definitions.items[id];
        if (definition->format)
            continue;
        lender = lender ? lender : trace_find_definitions(trace, component);
        if (!lender || id >= lender->definitions.count)
            return;
        const char *own_groups = definition->groups;
        *definition = lender->definitions.items[id];
        if (own_groups && *own_groups)
            definition->groups = own_groups;
        module->path = lender->path;
    }
}

static int by_address_then_time(const void *left, const void *right)
{
    const struct symbol *a = left;
    const struct symbol *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address)
                                    : COMPARE(a->since_ns, b->since_ns);
}

void metadata_finish(struct trace *trace, struct recording *recording)
{
    for (size_t i = 0; i < recording->modules.count; i++)
        borrow_missing_templates(trace, recording->process->components.items[i],
                                 recording->modules.items[i]);
    VECTOR_SORT(recording->process->symbols, by_address_then_time);
}

const struct tracepoint *recording_tracepoint(struct trace *trace, struct recording *recording,
                                              uint16_t id)
{
    ptrdiff_t owner = owner_of(recording, id);
    if (owner < 0 && !recording->unknown)
        recording->unknown =
            component_create(trace, recording->process, slice_of("unknown"), slice_of(""));
    struct component *component =
        owner < 0 ? recording->unknown : recording->process->components.items[owner];
    const struct tracepoint *tracepoint =
        component_tracepoint(trace, component, id - component->stored.first_id);
    *VECTOR_AT(recording->tracepoints, id) = tracepoint;
    return tracepoint;
}
