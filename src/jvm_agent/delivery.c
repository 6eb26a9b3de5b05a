#include "jvm_agent/delivery.h"

#include "jvm_agent/components.h"
#include "jvm_agent/say.h"
#include "layout/format.h"

enum {
    LONGEST_LIST = 60000 /* it has to fit in one record */
};

struct request {
    const struct jvmri *jvmri;
    void *env;
    struct sink *taken;
    const struct tdft_module *module;
    bool was_refused;
};

/* `selector` follows the component's name. */
static void ask(struct request *request, const char *selector)
{
    char rule[COMPONENT_NAME_SIZE + 64];
    snprintf(rule, sizeof rule, "external=%s%s", request->module->name, selector);
    if (request->jvmri->trace_set(request->env, rule) != 0)
        request->was_refused = true;
    else if (sink_size(request->taken) < LONGEST_LIST)
        sink_printf(request->taken, "%s\n", rule);
}

static bool is_wanted_above(const struct tdft_module *module, uint32_t id, unsigned level)
{
    return id < module->count && module->definitions[id].level > level && TDFT_ACTIVE(*module, id);
}

/* The highest level up to which all are wanted, or delivered anyway. */
static unsigned whole_level_of(const struct tdft_module *module)
{
    unsigned lowest_unwanted = UINT16_MAX + 1;
    for (uint32_t id = 0; id < module->count; id++) {
        unsigned level = module->definitions[id].level;
        if (level > DEFAULT_LEVEL && level < lowest_unwanted && !TDFT_ACTIVE(*module, id))
            lowest_unwanted = level;
    }
    unsigned whole = DEFAULT_LEVEL;
    for (uint32_t id = 0; id < module->count; id++) {
        unsigned level = module->definitions[id].level;
        if (level > whole && level < lowest_unwanted)
            whole = level;
    }
    return whole;
}

static void ask_for_module(struct request *request)
{
    const struct tdft_module *module = request->module;
    char selector[32];
    unsigned level = whole_level_of(module);
    snprintf(selector, sizeof selector, "{level%u}", level);
    if (level > DEFAULT_LEVEL)
        ask(request, selector);
    for (uint32_t id = 0; id < module->count; id++) {
        if (!is_wanted_above(module, id, level))
            continue;
        uint32_t first = id;
        while (is_wanted_above(module, id + 1, level))
            id++;
        snprintf(selector, sizeof selector, ".%u-%u", first, id);
        ask(request, selector);
    }
}

void ask_for_selected(const struct jvmri *jvmri, void *env, struct sink *taken)
{
    for (size_t i = 0; defined_module(i); i++) {
        struct request request = {jvmri, env, taken, defined_module(i), false};
        /* Such events follow the one that led to them, and may not be named. */
        if (request.module->flags & MODULE_AUXILIARY)
            continue;
        ask_for_module(&request);
        if (request.was_refused)
            SAY("the JVM refused to pass on some of the selected tracepoints of %s",
                request.module->name);
    }
}
