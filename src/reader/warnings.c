#include "reader/warnings.h"

#include "model/names.h"

enum {
    WARNING_LIMIT = 100
};

static bool is_first_mention(struct name_table *mentioned, const char *name)
{
    size_t count = mentioned->all.count;
    return count < WARNING_LIMIT && name_table_find(mentioned, slice_of(name))->index == count;
}

static const char *advice_on_definitions(const struct process *process)
{
    if (process->summary.flags & SEGMENT_FROM_OPENJ9)
        return "name them with --defs; a JVM keeps J9TraceFormat.dat and OMRTraceFormat.dat in its "
               "lib or jre/lib folder";
    return process->omissions & OMITS_DAMAGED_PARTS
               ? "they may have been in the damaged part of the file"
               : "name its .tdf or .dat file with --defs";
}

static void warn_about(struct trace *trace, const struct component *component)
{
    const char *path = component->process->path;
    const struct module *module = component->module;
    if (!module || (component->lacks_definitions && component->stored.count > 0))
        log_say(&trace->log, path, "warning: no definitions for component %s; %s", component->name,
                advice_on_definitions(component->process));
    else
        log_say(
            &trace->log, path,
            "warning: some events of %s %s %s; the definitions probably come from another build",
            component->name,
            component->has_misfits ? "do not fit their templates in" : "are not in",
            *module->path ? module->path : path);
}

size_t warn_about_definitions(struct trace *trace)
{
    struct name_table mentioned = {0};
    for (size_t i = 0; i < trace->model.processes.count; i++) {
        const struct process *process = trace->model.processes.items[i];
        for (size_t j = 0; j < process->components.count; j++) {
            const struct component *component = process->components.items[j];
            if ((component->lacks_definitions || component->has_misfits) &&
                is_first_mention(&mentioned, component->name))
                warn_about(trace, component);
        }
    }
    size_t count = mentioned.all.count;
    name_table_free(&mentioned);
    return count;
}

static void put_trouble(struct sink *out, const struct mapping *mapping)
{
    sink_printf(out, "No names for code in %s: %s", mapping->path,
                mapping->trouble == NAMING_FILE_GONE ? "the file is gone or cannot be read"
                                                     : "the file is no longer the one that ran");
    if (*mapping->build_id)
        sink_printf(out, ". Put back the build with the id %s, or install its debug file.",
                    mapping->build_id);
    else
        sink_text(out, ", and it has no build id to find another copy by.");
}

void list_unnamed_objects(const struct model *model, void (*say)(void *context, const char *text),
                          void *context)
{
    struct name_table mentioned = {0};
    struct sink text = sink_growing();
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct code_map *map = &model->processes.items[i]->code;
        for (size_t j = 0; j < map->mappings.count; j++) {
            const struct mapping *mapping = &map->mappings.items[j];
            if (mapping->trouble == NAMING_WORKS || !is_first_mention(&mentioned, mapping->path))
                continue;
            sink_rewind(&text, 0);
            put_trouble(&text, mapping);
            say(context, sink_string(&text));
        }
    }
    sink_free(&text);
    name_table_free(&mentioned);
}

static void warn(void *log, const char *text)
{
    log_say(log, "warning", "%s", text);
}

void warn_about_names(struct trace *trace)
{
    list_unnamed_objects(&trace->model, warn, &trace->log);
}
