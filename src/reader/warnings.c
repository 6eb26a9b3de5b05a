#include "reader/warnings.h"

#include "model/names.h"

enum {
    WARNING_LIMIT = 100,
    NAMED_COMPONENT_LIMIT = 3,
};

static bool is_first_mention(struct name_table *mentioned, const char *name)
{
    size_t count = mentioned->all.count;
    return count < WARNING_LIMIT && name_table_find(mentioned, slice_of(name))->index == count;
}

#define WHERE_DAT_FILES_ARE                                                                        \
    "a JVM keeps J9TraceFormat.dat and OMRTraceFormat.dat in its lib or jre/lib folder"

/* What is said in one line for all of a JVM's components. */
struct dat_shortage {
    const char *path;
    size_t count;
    const char *names[NAMED_COMPONENT_LIMIT];
    bool has_misfits;
};

static bool has_no_file(const struct component *component)
{
    const struct module *module = component->module;
    return !module || (component->lacks_definitions && component->stored.count > 0) ||
           (module->is_known && !module->completes);
}

/* Reports bring their own definitions, and say themselves what they miss. */
static bool is_for_reports(const struct model *model)
{
    return model->known.count > 0;
}

static bool wants_dat_file(const struct component *component)
{
    if (!(component->process->summary.flags & SEGMENT_FROM_OPENJ9))
        return false;
    return has_no_file(component) ||
           (is_for_reports(component->process->model) && !component->has_misfits);
}

static void note_shortage(struct dat_shortage *shortage, const struct component *component)
{
    shortage->path = shortage->path ? shortage->path : component->process->path;
    shortage->has_misfits |= component->has_misfits;
    if (shortage->count < NAMED_COMPONENT_LIMIT)
        shortage->names[shortage->count] = component->name;
    shortage->count++;
}

static void warn_of_shortage(struct trace *trace, const struct dat_shortage *shortage)
{
    if (is_for_reports(&trace->model)) {
        if (shortage->has_misfits)
            log_say(&trace->log, "warning",
                    "some events do not fit the built-in definitions; --defs takes the JVM's "
                    "J9TraceFormat.dat");
        return;
    }
    struct sink names = sink_growing();
    sink_text(&names, shortage->names[0]);
    for (size_t i = 1; i < shortage->count && i < NAMED_COMPONENT_LIMIT; i++)
        sink_printf(&names, "%s%s", i == 1 ? ", nor for " : ", ", shortage->names[i]);
    if (shortage->count > NAMED_COMPONENT_LIMIT)
        sink_printf(&names, " and %zu more", shortage->count - NAMED_COMPONENT_LIMIT);
    log_say(&trace->log, shortage->path,
            "warning: no definitions for component %s; name them with --defs, or set "
            "JAVA_HOME; " WHERE_DAT_FILES_ARE,
            sink_string(&names));
    sink_free(&names);
}

static void warn_about(struct trace *trace, const struct component *component)
{
    const char *path = component->process->path;
    const struct module *module = component->module;
    if (has_no_file(component))
        log_say(&trace->log, path, "warning: no definitions for component %s; %s", component->name,
                component->process->omissions & OMITS_DAMAGED_PARTS
                    ? "they may have been in the damaged part of the file"
                    : "name its .tdf or .dat file with --defs");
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
    struct dat_shortage shortage = {0};
    for (size_t i = 0; i < trace->model.processes.count; i++) {
        const struct process *process = trace->model.processes.items[i];
        for (size_t j = 0; j < process->components.count; j++) {
            const struct component *component = process->components.items[j];
            if (!(component->lacks_definitions || component->has_misfits) ||
                !is_first_mention(&mentioned, component->name))
                continue;
            if (wants_dat_file(component))
                note_shortage(&shortage, component);
            else
                warn_about(trace, component);
        }
    }
    if (shortage.count > 0)
        warn_of_shortage(trace, &shortage);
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
