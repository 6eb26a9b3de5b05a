#include "model/method_names.h"

struct method_names *method_names_create(struct model *model, uint32_t file)
{
    struct method_names *names = allocate(1, sizeof *names);
    names->file = file;
    names->by_key.record_size = sizeof(const char *);
    return *VECTOR_PUSH(model->method_names) = names;
}

void method_names_destroy(struct method_names *names)
{
    name_table_free(&names->by_key);
    free(names);
}

void method_names_add(struct method_names *names, uint64_t key, struct slice name)
{
    const char **text = name_table_find(&names->by_key, BYTES_OF(key))->record;
    *text = arena_copy(&names->by_key.arena, name);
}

const char *method_names_find(const struct method_names *names, uint64_t key)
{
    const struct name *found = name_table_get(&names->by_key, BYTES_OF(key));
    return found ? *(const char **)found->record : NULL;
}

static struct slice folder_of(const char *path)
{
    return slice_between(path, basename(path));
}

/* A recording that was unpacked may lie among the Snaps of other JVMs. */
static bool is_trace_member(const char *path)
{
    struct slice name = slice_of(basename(path));
    if (!slice_take_prefix(&name, "trace"))
        return false;
    slice_take_digits(&name);
    return name.size == 0;
}

bool method_names_belong_to(const struct method_names *names, const struct process *process)
{
    const char *const *files = process->model->files.items;
    for (size_t i = 0; i < process->jvm_file_count; i++) {
        const char *path = files[process->jvm_files[i].file];
        if (is_trace_member(path) && slice_equals(folder_of(path), folder_of(files[names->file])))
            return true;
    }
    return false;
}
