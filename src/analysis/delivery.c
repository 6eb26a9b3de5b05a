#include "analysis/delivery.h"

#include "options/rules.h"

bool is_delivered(const struct component *component, size_t id)
{
    const struct process *process = component->process;
    if (!process_is_recorded_jvm(process) || !component_is_of_jvm(component) ||
        component->module->auxiliary)
        return true;
    struct module_view view = module_view_of(component->module);
    return rules_apply_to_one(slice_of(process->jvm_delivers), &view, id, 0) & TDFT_TO_EXTERNAL;
}
