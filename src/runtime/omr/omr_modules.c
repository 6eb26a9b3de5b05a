/* Each registered module of OMR's ABI has a stand-in that is an ordinary module to the rest. */
#include "base/atomic.h"
#include "base/pages.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/modules/modules.h"
#include "runtime/omr/omr_trace.h"
#include "runtime/triggers/screens.h"
#include "template/types.h"

#include <errno.h>
#include <tdftrace/omr.h>

enum {
    GROUPS_SIZE = 128
};

/* Never freed, since a thread may be on its way in. A module that comes back gets its old one. */
struct stand_in {
    struct tdft_module module;
    struct stand_in *next;
    struct omr_module *owner; /* null while unused */
    uint32_t references;
    char name[128];
    struct tdft_definition definitions[];
};

static struct stand_in *stand_ins;
static const struct omr_functions functions;

static void add_to_group(struct tdft_definition *definition, const char *name)
{
    for (unsigned type = 0; type < TYPE_COUNT; type++) {
        if (strcmp(name, type_group(type)) == 0) {
            definition->type = (uint8_t)type;
            return;
        }
    }
    char *groups = (char *)definition->groups;
    size_t used = strlen(groups);
    if (used + strlen(name) + 2 <= GROUPS_SIZE)
        stpcpy(stpcpy(groups + used, used ? "," : ""), name);
}

/* Levels and groups are all that such a module says. Types can be told from the groups. */
static void describe(struct stand_in *stand_in, const struct omr_module *module)
{
    char *groups = (char *)(stand_in->definitions + module->count);
    for (int32_t id = 0; id < module->count; id++, groups += GROUPS_SIZE) {
        *groups = '\0';
        stand_in->definitions[id] = (struct tdft_definition){
            .groups = groups, .level = module->levels ? module->levels[id] : 1};
    }
    for (const struct omr_group *group = module->groups; group; group = group->next) {
        for (int32_t i = 0; i < group->count; i++) {
            if (group->ids[i] >= 0 && group->ids[i] < module->count)
                add_to_group(&stand_in->definitions[group->ids[i]], group->name);
        }
    }
    bool is_auxiliary = *module->version >= OMR_VERSION_WITH_AUXILIARY && module->is_auxiliary;
    stand_in->module.flags = MODULE_PRIVATE_ACTIVE | (is_auxiliary ? MODULE_AUXILIARY : 0);
    stand_in->module.own_active = module->active;
    STORE_RELAXED(stand_in->module.active, module->active);
}

static struct stand_in *stand_in_of(const struct omr_module *module)
{
    struct stand_in *stand_in = stand_ins;
    while (stand_in && stand_in->owner != module)
        stand_in = stand_in->next;
    return stand_in;
}

static struct stand_in *unused_stand_in(const struct omr_module *module)
{
    size_t count = (size_t)module->count;
    for (struct stand_in *old = stand_ins; old; old = old->next) {
        if (!old->owner && old->module.count == count && strcmp(old->name, module->name) == 0)
            return old;
    }
    struct stand_in *stand_in =
        pages_allocate(sizeof *stand_in + count * (sizeof stand_in->definitions[0] + GROUPS_SIZE));
    if (!stand_in)
        return NULL;
    slice_copy(stand_in->name, sizeof stand_in->name, slice_of(module->name));
    stand_in->module = (struct tdft_module){.name = stand_in->name,
                                            .definitions = stand_in->definitions,
                                            .count = (uint32_t)count,
                                            .overhead_limit = INT32_MAX};
    stand_in->next = stand_ins;
    return stand_ins = stand_in;
}

static void count_references(struct stand_in *stand_in, uint32_t references)
{
    stand_in->references = references;
    if (*stand_in->owner->version >= OMR_VERSION_WITH_COUNT)
        stand_in->owner->extra_references = references ? references - 1 : 0;
}

static bool is_usable(const struct omr_module *module)
{
    return module->version && *module->version >= OMR_VERSION_WITH_LINK && module->count > 0 &&
           module->count <= TRACEPOINT_LIMIT && module->active;
}

static void init(void *thread, struct omr_module *module)
{
    (void)thread;
    if (!is_usable(module))
        return;
    struct guard guard;
    recorder_lock(&guard);
    struct stand_in *stand_in = stand_in_of(module);
    bool is_new = !stand_in;
    if (is_new && (stand_in = unused_stand_in(module))) {
        stand_in->owner = module;
        describe(stand_in, module);
    }
    if (stand_in) {
        count_references(stand_in, stand_in->references + 1);
        /*
         * Before any active byte, since macros do not check it. Pairs with the acquire in
         * omr_trace.
         */
        STORE_RELEASE(module->functions, &functions);
        STORE_RELEASE(module->link, &stand_in->module);
    }
    recorder_unlock(&guard);
    if (stand_in && is_new)
        tdft_module_load(&stand_in->module);
}

/*
 * `functions` stays set: a thread that has just tested its active byte is about to call
 * through it.
 */
static void term(void *thread, struct omr_module *module)
{
    (void)thread;
    struct guard guard;
    recorder_lock(&guard);
    struct stand_in *stand_in = is_usable(module) ? stand_in_of(module) : NULL;
    if (stand_in)
        count_references(stand_in, stand_in->references - 1);
    if (stand_in && stand_in->references == 0) {
        modules_remove(&stand_in->module);
        screens_forget(&stand_in->module);
        for (int32_t id = 0; id < module->count; id++)
            STORE_RELAXED(module->active[id], 0);
        STORE_RELAXED(module->link, NULL);
        stand_in->owner = NULL;
    }
    recorder_unlock(&guard);
}

static const struct omr_functions functions = {
    .trace = omr_trace, .trace_state = omr_trace, .init = init, .term = term};

struct UtInterface *tdft_ut_interface(void)
{
    static struct {
        void *server;
        void *client;
        const struct omr_functions *module;
    } interface = {.module = &functions};
    return (struct UtInterface *)&interface;
}
