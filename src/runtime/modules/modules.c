#include "runtime/modules/modules.h"

#include "base/atomic.h"
#include "base/invariant.h"
#include "layout/jvm_recording.h"
#include "options/condition_types.h"
#include "runtime/basics/warn.h"
#include "runtime/ring/metadata.h"
#include "runtime/ring/recorder.h"
#include "template/types.h"

enum {
    REGISTRATION_LIMIT = 1024,
    LOADED_LIMIT = 4096
};

/* A fork can come at any moment, so an entry is complete before the count takes it in. */
static struct {
    uint32_t ids_taken; /* not the next id, whose first value would move all this out of .bss */
    size_t registration_count;
    size_t loaded_count;
    bool lacks_jvm_definitions; /* which is said once for all of its modules */
    struct registration registrations[REGISTRATION_LIMIT];
    struct tdft_module *loaded[LOADED_LIMIT];
} modules;

struct tdft_module *loaded_module(size_t index)
{
    return index < modules.loaded_count ? modules.loaded[index] : NULL;
}

const struct registration *registration_at(size_t index)
{
    return index < modules.registration_count ? &modules.registrations[index] : NULL;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

static uint64_t mix_text(uint64_t hash, const char *string)
{
    struct slice text = slice_of(string);
    hash = mix(hash, text.size);
    for (; text.size > 0; text = slice_skip(text, sizeof(uint64_t))) {
        uint64_t word = 0;
        memcpy(&word, text.data, text.size >= sizeof word ? sizeof word : text.size);
        hash = mix(hash, word);
    }
    return hash;
}

/* Two versions of a module share a name, but must not share ids. */
static uint64_t fingerprint_of(const struct tdft_module *module)
{
    uint64_t hash = mix_text(module->count, module->name);
    for (uint32_t id = 0; id < module->count; id++) {
        const struct tdft_definition *definition = &module->definitions[id];
        hash = mix_text(mix_text(mix_text(hash, definition->name), definition->format),
                        definition->groups);
        hash = mix(hash, (uint64_t)definition->level << 8 | definition->type);
    }
    return hash;
}

static struct registration *find_or_register(const struct tdft_module *module)
{
    uint64_t fingerprint = fingerprint_of(module);
    for (size_t i = 0; i < modules.registration_count; i++) {
        if (modules.registrations[i].fingerprint == fingerprint &&
            modules.registrations[i].count == module->count)
            return &modules.registrations[i];
    }
    /* An empty module takes an id too, since the first id is what names a module in the file. */
    uint32_t ids = module->count ? module->count : 1;
    uint32_t first_id = FIRST_TRACEPOINT_ID + modules.ids_taken;
    if (modules.registration_count == REGISTRATION_LIMIT || ids > TRACEPOINT_LIMIT ||
        first_id + ids > RECORD_ID_COUNT)
        return NULL;
    struct registration *registration = &modules.registrations[modules.registration_count];
    *registration = (struct registration){
        .fingerprint = fingerprint, .first_id = first_id, .count = module->count};
    slice_copy(registration->name, sizeof registration->name, slice_of(module->name));
    modules.ids_taken += ids;
    STORE_RELEASE(modules.registration_count, modules.registration_count + 1);
    return registration;
}

static void write_definitions(const struct tdft_module *module, struct registration *registration)
{
    struct module_record fixed = {registration->first_id, module->count, module->overhead_limit,
                                  module->flags};
    bool complete = metadata_append(&(struct record_draft){
        .id = RECORD_MODULE, .fixed = BYTES_OF(fixed), .strings = {module->name, ""}});
    struct record_draft active = {
        .id = RECORD_ACTIVE,
        .fixed = BYTES_OF(fixed.first_id),
        .bytes = {(const char *)module->own_active, module->count},
    };
    unsigned char *stored = complete ? metadata_append(&active) : NULL;
    bool is_of_jvm = module->flags & MODULE_OF_JVM;
    /* What room is left is for the JVM's other modules, and for its description. */
    complete &= !(is_of_jvm && modules.lacks_jvm_definitions);
    registration->active = stored ? stored + sizeof fixed.first_id : NULL;
    for (uint32_t id = 0; complete && id < module->count; id++) {
        struct tracepoint_record tracepoint;
        struct record_draft draft =
            draft_tracepoint(&tracepoint, registration->first_id + id, &module->definitions[id]);
        complete = metadata_append(&draft);
    }
    registration->is_published = true;
    if (complete || (is_of_jvm && modules.lacks_jvm_definitions))
        return;
    modules.lacks_jvm_definitions |= is_of_jvm;
    warn("the recorder is too small for all definitions of ", is_of_jvm ? "the JVM" : module->name,
         "; read the trace with --defs, or give ring= a larger size", NULL);
}

static bool keeps_own_active(const struct tdft_module *module)
{
    return module->flags & MODULE_PRIVATE_ACTIVE;
}

/* For a module that keeps its own active bytes, the file has a copy for readers. */
static void publish(struct tdft_module *module, struct registration *registration)
{
    if (!registration->is_published)
        write_definitions(module, registration);
    if (registration->active && keeps_own_active(module))
        memcpy(registration->active, module->own_active, module->count);
    else if (registration->active)
        STORE_RELAXED(module->active, registration->active);
}

static void warn_if_selector_misfits(const struct selector *selector, void *context)
{
    const struct module_view *view = context;
    struct complaint complaint = {0};
    if (!selector_fits(selector, view, &complaint))
        warn(view->name, ": ", complaint.message, NULL);
}

static void warn_if_clause_misfits(const struct clause *clause, void *context)
{
    const struct module_view *view = context;
    struct complaint complaint = {0};
    if (!clause_fits(clause, view, &complaint) || !clause_suits_types(clause, view, &complaint))
        warn(view->name, ": ", complaint.message, NULL);
}

static void select_tracepoints(struct tdft_module *module, unsigned char *active)
{
    struct module_view view = view_of(module);
    struct slice rules = configuration_rules(&recorder.draft);
    control_select(rules, &view, active, true);
    rules_walk_apart(rules, warn_if_selector_misfits, warn_if_clause_misfits, &view);
}

static void switch_off(struct tdft_module *module)
{
    for (uint32_t id = 0; id < module->count; id++)
        STORE_RELAXED(module->own_active[id], 0);
}

void modules_add(struct tdft_module *module)
{
    INVARIANT(holds_recorder_lock());
    for (size_t i = 0; i < modules.loaded_count; i++) {
        if (modules.loaded[i] == module)
            return;
    }
    struct registration *registration =
        recorder.control && modules.loaded_count < LOADED_LIMIT ? find_or_register(module) : NULL;
    if (!registration) {
        if (recorder.control && module->own_active[0])
            warn("too many tracepoints or modules; ", module->name, " is not recorded", NULL);
        switch_off(module);
        return;
    }
    STORE_RELAXED(module->first_id, registration->first_id);
    STORE_RELAXED(module->text_limit, recorder.startup.text_limit);
    /* The lock keeps a concurrent `ctl` from falling between our rules and our records. */
    control_lock(recorder.control);
    control_read(recorder.control, &recorder.draft);
    if (!registration->active || keeps_own_active(module))
        select_tracepoints(module, module->own_active);
    else if (registration->copies == 0)
        select_tracepoints(module, registration->active);
    publish(module, registration);
    control_unlock(recorder.control);
    registration->copies++;
    modules.loaded[modules.loaded_count] = module;
    STORE_RELEASE(modules.loaded_count, modules.loaded_count + 1);
    /* Pairs with the acquire in enter, in emit.c. */
    STORE_RELEASE(module->registration, (void *)registration);
}

/* The module stays usable: at exit, other threads and later destructors still trace through it. */
void modules_remove(struct tdft_module *module)
{
    INVARIANT(holds_recorder_lock());
    for (size_t i = 0; i < modules.loaded_count; i++) {
        if (modules.loaded[i] != module)
            continue;
        ((struct registration *)module->registration)->copies--;
        modules.loaded[i] = modules.loaded[modules.loaded_count - 1];
        STORE_RELEASE(modules.loaded_count, modules.loaded_count - 1);
        return;
    }
}

void modules_select(struct slice rules)
{
    INVARIANT(holds_recorder_lock());
    for (size_t i = 0; i < modules.loaded_count; i++) {
        struct module_view view = view_of(modules.loaded[i]);
        control_select(rules, &view, modules.loaded[i]->active, false);
        publish(modules.loaded[i], modules.loaded[i]->registration);
    }
}

void modules_disown(void)
{
    for (size_t i = 0; i < modules.loaded_count; i++) {
        struct tdft_module *module = modules.loaded[i];
        memmove(module->own_active, module->active, module->count);
        module->active = module->own_active;
    }
    for (size_t i = 0; i < modules.registration_count; i++) {
        modules.registrations[i].active = NULL;
        modules.registrations[i].is_published = false;
    }
}

void modules_publish(void)
{
    INVARIANT(holds_recorder_lock());
    for (size_t i = 0; i < modules.loaded_count; i++)
        publish(modules.loaded[i], modules.loaded[i]->registration);
}
