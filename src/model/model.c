#include "model/model.h"

#include "model/memory_copy.h"

#include <signal.h>

const char *process_property(const struct process *process, const char *key)
{
    for (size_t i = 0; i < process->properties.count; i++) {
        if (strcmp(process->properties.items[i].key, key) == 0)
            return process->properties.items[i].value;
    }
    return NULL;
}

const char *process_title(const struct process *process)
{
    const char *title = process_property(process, "program");
    title = title ? title : process_property(process, "runtime");
    return title ? title : process->path;
}

void put_ending(struct sink *out, const struct process *process)
{
    const struct segment_header *summary = &process->summary;
    const char *signal_name = summary->signal < NSIG ? sigabbrev_np((int)summary->signal) : NULL;
    if (summary->ending == ENDING_CLEAN)
        sink_text(out, "cleanly");
    else if (summary->ending == ENDING_ASSERTION)
        sink_text(out, "by a failed assertion");
    else if (summary->ending == ENDING_SIGNAL && signal_name)
        sink_printf(out, "by signal %u (SIG%s)", summary->signal, signal_name);
    else if (summary->ending == ENDING_SIGNAL)
        sink_printf(out, "by signal %u", summary->signal);
    else if (summary->ending == ENDING_EXIT_AFTER_FAULT)
        sink_text(out, "by an exit from the handler of a fatal signal");
    else if (process->is_live)
        sink_text(out, "not yet; it is still running");
    else if (summary->flags & SEGMENT_FROM_OPENJ9)
        sink_text(out, "unknown (OpenJ9's traces do not say)");
    else if (summary->kind == SEGMENT_SNAP)
        sink_text(out, "unknown (it was running when this snap was taken)");
    else if (process_property(process, FOUND_IN_CORE))
        sink_text(out, "unknown (it crashed, or was still running when the core was taken)");
    else
        sink_text(out, "unknown (killed, crashed, or left by _exit or exec)");
}

const struct thread *process_thread(const struct process *process, uint64_t id)
{
    const struct thread *thread;
    HASH_FIND(hh, process->threads, &id, sizeof id, thread);
    return thread;
}

const void *process_ledger(const struct process *process, unsigned kind, size_t least_size)
{
    for (size_t i = 0; i < process->ledgers.count; i++) {
        const struct ledger *ledger = &process->ledgers.items[i];
        if (ledger->kind == kind && ledger->size >= least_size)
            return ledger->body;
    }
    return NULL;
}

const struct component *process_component(const struct process *process, const char *name)
{
    for (size_t i = 0; i < process->components.count; i++) {
        if (strcmp(process->components.items[i]->name, name) == 0)
            return process->components.items[i];
    }
    return NULL;
}

struct module_view module_view_of(const struct module *module)
{
    return (struct module_view){module->name, module->definitions.items, module->definitions.count,
                                module->auxiliary};
}

struct module_view component_view(const struct component *component)
{
    const struct module *module = component->module;
    return (struct module_view){
        .name = component->name,
        .definitions = module ? module->definitions.items : NULL,
        .count = module ? module->definitions.count : 0,
    };
}
