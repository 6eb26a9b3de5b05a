#include "decoders/tdft/metadata.h"

#include "decoders/tdft/code_records.h"
#include "decoders/tdft/lasting_records.h"
#include "model/definitions.h"
#include "model/tracepoints.h"

static struct slice take_string(struct slice *payload)
{
    return slice_take_until(payload, '\0');
}

/* The index of the module that owns a record id, or -1. */
static ptrdiff_t owner_of(const struct recording *recording, uint32_t id)
{
    return id < recording->module_of.count ? (ptrdiff_t)recording->module_of.items[id] - 1 : -1;
}

static bool read_module(struct recording *recording, struct slice payload)
{
    struct module_record stored;
    if (!payload_take(&payload, &stored, sizeof stored) || stored.count > TRACEPOINT_LIMIT ||
        stored.first_id < FIRST_TRACEPOINT_ID ||
        stored.first_id > RECORD_ID_COUNT - (stored.count ? stored.count : 1) ||
        recording->unshared.count == MODULE_LIMIT)
        return false;
    /* Each segment of a recording repeats the modules. */
    uint32_t end = stored.first_id + (stored.count ? stored.count : 1);
    for (uint32_t id = stored.first_id; id < end; id++) {
        if (owner_of(recording, id) >= 0)
            return id == stored.first_id;
    }
    recording->index->allowance.spent += COST_OF_MODULE + COST_OF_TRACEPOINT * stored.count;
    struct slice name = slice_first(take_string(&payload), NAME_LIMIT);
    struct component *component =
        component_create(recording->process, name, slice_first(take_string(&payload), NAME_LIMIT));
    struct module **place = VECTOR_PUSH(recording->unshared);
    struct module *module = *place = module_create("");
    module->name = component->name;
    module->auxiliary = stored.flags & MODULE_AUXILIARY;
    VECTOR_EXTEND(module->definitions, stored.count);
    component->module = module;
    component->stored = stored;
    for (uint32_t id = stored.first_id; id < end; id++)
        *VECTOR_AT(recording->module_of, id) = (uint16_t)recording->unshared.count;
    return true;
}

static bool read_tracepoint(struct recording *recording, struct slice payload)
{
    struct tracepoint_record stored;
    ptrdiff_t owner =
        payload_take(&payload, &stored, sizeof stored) ? owner_of(recording, stored.id) : -1;
    if (owner < 0 || stored.type > TYPE_COUNT)
        return false;
    struct module *module = recording->unshared.items[owner];
    size_t id = stored.id - recording->process->components.items[owner]->stored.first_id;
    if (!module || id >= module->definitions.count || module->definitions.items[id].groups)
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

static bool read_active(struct recording *recording, struct slice payload)
{
    uint32_t first_id;
    ptrdiff_t owner =
        payload_take(&payload, &first_id, sizeof first_id) ? owner_of(recording, first_id) : -1;
    if (owner < 0)
        return false;
    struct component *component = recording->process->components.items[owner];
    if (payload.size != component->stored.count)
        return false;
    *VECTOR_AT(recording->offered_active, owner) =
        (const uint8_t *)arena_copy(&recording->index->model->arena, payload);
    return true;
}

bool metadata_take_options(struct recording *recording, struct slice options, struct slice history)
{
    /* Segments are dated by wall time, which can be set back. A history only ever grows. */
    struct process *process = recording->process;
    size_t known_size = strlen(process->history);
    recording->is_reading_newest |= history.size > known_size;
    recording->took_state = recording->is_reading_newest && history.size >= known_size;
    if (recording->took_state) {
        process->options = arena_copy(&process->model->arena, options);
        process->history = arena_copy(&process->model->arena, history);
    }
    return recording->took_state;
}

static bool read_status(struct recording *recording, struct slice payload)
{
    struct status_record status;
    if (!payload_take(&payload, &status, sizeof status) ||
        status.loss_count > payload.size / sizeof(struct loss))
        return false;
    struct process *process = recording->process;
    process->was_suspended |= status.flags & STATUS_WAS_SUSPENDED;
    struct slice texts = slice_skip(payload, status.loss_count * sizeof(struct loss));
    struct slice options = take_string(&texts);
    if (!metadata_take_options(recording, options, take_string(&texts)))
        return true;
    recording->losses.count = 0;
    for (uint32_t i = 0; i < status.loss_count; i++)
        payload_take(&payload, VECTOR_PUSH(recording->losses), sizeof(struct loss));
    process->is_suspended = status.flags & STATUS_SUSPENDED;
    return true;
}

static bool read_boot(struct process *process, struct slice payload)
{
    struct boot_record stored;
    if (!payload_take(&payload, &stored, sizeof stored))
        return false;
    process_set_clock(process, take_string(&payload), stored.wall_offset_ns);
    return true;
}

static bool read_omissions(struct process *process, struct slice payload)
{
    uint32_t omissions;
    if (!payload_take(&payload, &omissions, sizeof omissions))
        return false;
    process->omissions |= omissions;
    return true;
}

static bool read_record(struct recording *recording, const struct record *record)
{
    struct slice payload = record->payload;
    switch (record->header.id) {
    case RECORD_PROPERTY: {
        struct slice key = take_string(&payload);
        process_set_property(recording->process, key, take_string(&payload));
        return true;
    }
    case RECORD_MODULE:
        return read_module(recording, payload);
    case RECORD_TRACEPOINT:
        return read_tracepoint(recording, payload);
    case RECORD_ACTIVE:
        return read_active(recording, payload);
    case RECORD_STATUS:
        return read_status(recording, payload);
    case RECORD_SYMBOL:
        return read_symbol(recording->process, payload);
    case RECORD_BOOT:
        return read_boot(recording->process, payload);
    case RECORD_MAPPING:
        return read_mapping(recording->process, payload);
    case RECORD_CODE_NAME:
        return read_code_name(recording->process, payload);
    case RECORD_OMISSIONS:
        return read_omissions(recording->process, payload);
    case RECORD_STACK:
        return read_stack(recording, payload);
    case RECORD_LEDGER:
        return read_ledger(recording, payload);
    default: /* from a later release */
        return true;
    }
}

bool metadata_read(struct recording *recording, struct slice records)
{
    bool good = true;
    recording->index->allowance.spent += COST_OF_METADATA_BYTE * records.size;
    for (struct record record; record_next(&records, &record);)
        good = read_record(recording, &record) && good;
    return good && records.size == 0;
}

static bool is_complete(const struct module *module)
{
    for (size_t id = 0; id < module->definitions.count; id++) {
        if (!module->definitions.items[id].format)
            return false;
    }
    return true;
}

static bool are_alike(const struct module *a, const struct module *b)
{
    if (a->definitions.count != b->definitions.count || a->auxiliary != b->auxiliary ||
        strcmp(a->name, b->name) != 0)
        return false;
    for (size_t id = 0; id < a->definitions.count; id++) {
        const struct tdft_definition *x = &a->definitions.items[id];
        const struct tdft_definition *y = &b->definitions.items[id];
        if (x->level != y->level || x->overhead != y->overhead || x->type != y->type ||
            x->obsolete != y->obsolete || strcmp(x->name, y->name) != 0 ||
            strcmp(x->format, y->format) != 0 || strcmp(x->groups, y->groups) != 0)
            return false;
    }
    return true;
}

/* Takes over the module. */
static const struct module *shared_copy(module_list *shared, struct module *module)
{
    for (size_t i = 0; i < shared->count; i++) {
        if (are_alike(shared->items[i], module)) {
            module_destroy(module);
            return shared->items[i];
        }
    }
    return *VECTOR_PUSH(*shared) = module;
}

static void share_modules(struct recording *recording)
{
    for (size_t i = 0; i < recording->unshared.count; i++) {
        struct module *module = recording->unshared.items[i];
        if (!module || !is_complete(module))
            continue;
        recording->process->components.items[i]->module =
            shared_copy(&recording->index->shared, module);
        recording->unshared.items[i] = NULL;
    }
}

void metadata_end_segment(struct recording *recording)
{
    for (size_t i = 0; i < recording->offered_active.count; i++) {
        struct component *component = recording->process->components.items[i];
        const uint8_t *offered = recording->offered_active.items[i];
        if (offered && (recording->took_state || !component->active))
            component->active = offered;
    }
    recording->offered_active.count = 0;
    recording->process->jvm_delivers = process_property(recording->process, JVM_DELIVERS_PROPERTY);
    share_modules(recording);
}

/* Modules of OMR's ABI carry no templates, and a small ring has no room for all. */
static void borrow_missing_templates(const struct component *component, struct module *module)
{
    const struct module *lender = NULL;
    for (size_t id = 0; id < module->definitions.count; id++) {
        struct tdft_definition *definition = &module->definitions.items[id];
        if (definition->format)
            continue;
        lender = lender ? lender : find_definitions(component->process, component->name);
        if (!lender || id >= lender->definitions.count)
            return;
        if (lender->is_known && !lender->definitions.items[id].format)
            continue;
        const char *own_groups = definition->groups;
        *definition = lender->definitions.items[id];
        if (own_groups && *own_groups)
            definition->groups = own_groups;
        module->path = lender->path;
    }
}

void metadata_finish(struct recording *recording)
{
    for (size_t i = 0; i < recording->unshared.count; i++) {
        if (recording->unshared.items[i])
            borrow_missing_templates(recording->process->components.items[i],
                                     recording->unshared.items[i]);
    }
    code_map_finish(&recording->process->code);
}

const struct tracepoint *recording_tracepoint(struct recording *recording, uint16_t id)
{
    ptrdiff_t owner = owner_of(recording, id);
    if (owner < 0 && !recording->unknown)
        recording->unknown =
            component_create(recording->process, slice_of("unknown"), slice_of(""));
    struct component *component =
        owner < 0 ? recording->unknown : recording->process->components.items[owner];
    const struct tracepoint *tracepoint =
        component_tracepoint(component, id - component->stored.first_id);
    *VECTOR_AT(recording->tracepoints, id) = tracepoint;
    return tracepoint;
}
