#include "analysis/sampled_methods.h"

#include <stdio.h>

struct method {
    const char *name;       /* at present; may be null */
    const char *early_name; /* for the frames that came before any name; may be null */
    struct frame_counts early;
    char stand_in[sizeof "0x0123456789abcdef"];
};

static const char *interned(struct sampled_methods *methods, struct slice name)
{
    return name.size > 0 ? name_table_find(&methods->names, name)->text : NULL;
}

static struct method *find_method(struct sampled_methods *methods, const struct process *process,
                                  uint64_t key)
{
    const uint64_t both[] = {process->index, key};
    methods->by_key.record_size = sizeof(struct method);
    return name_table_find(&methods->by_key, BYTES_OF(both))->record;
}

static const char *look_up(struct sampled_methods *methods, const struct process *process,
                           uint64_t key)
{
    const struct model *model = process->model;
    struct process_dictionaries *own = VECTOR_AT(methods->dictionaries, process->index);
    for (size_t i = 0; !own->are_listed && i < model->method_names.count; i++) {
        if (method_names_belong_to(model->method_names.items[i], process))
            *VECTOR_PUSH(own->all) = model->method_names.items[i];
    }
    own->are_listed = true;
    const char *name = NULL;
    for (size_t i = 0; !name && i < own->all.count; i++)
        name = method_names_find(own->all.items[i], key);
    return interned(methods, slice_of(name));
}

void learn_method_name(struct sampled_methods *methods, const struct process *process, uint64_t key,
                       struct slice name, enum name_period period)
{
    struct method *method = find_method(methods, process, key);
    if (period == NAMED_UNLESS_KNOWN && method->name)
        return;
    if (period == NAMED_ALL_ALONG && !method->name)
        method->early_name = interned(methods, name);
    method->name = interned(methods, name);
}

const char *name_sampled_frame(struct sampled_methods *methods, const struct process *process,
                               uint64_t key, bool is_innermost)
{
    struct method *method = find_method(methods, process, key);
    methods->frames++;
    if (!method->name && method->early.frames == 0)
        method->name = look_up(methods, process, key);
    if (method->name)
        return method->name;
    if (method->early.frames++ == 0)
        snprintf(method->stand_in, sizeof method->stand_in, "0x%jx", (uintmax_t)key);
    method->early.innermost += is_innermost;
    return method->stand_in;
}

static const char *final_name(void *replacements, const char *name)
{
    const struct name *found = name_table_get(replacements, BYTES_OF(name));
    return found ? *(const char **)found->record : name;
}

void settle_method_names(struct sampled_methods *methods, struct call_tree *tree)
{
    struct name_table *replacements = &methods->replacements;
    replacements->record_size = sizeof(const char *);
    for (size_t i = 0; i < methods->by_key.all.count; i++) {
        const struct method *method = methods->by_key.all.items[i]->record;
        const char *stand_in = method->stand_in;
        if (method->early.frames == 0)
            continue;
        const char **name = name_table_find(replacements, BYTES_OF(stand_in))->record;
        *name = method->early_name;
        if (*name)
            continue;
        *name = interned(methods, slice_of(stand_in));
        methods->unnamed_methods++;
        methods->unnamed.frames += method->early.frames;
        methods->unnamed.innermost += method->early.innermost;
    }
    if (replacements->all.count > 0)
        call_tree_rename(tree, final_name, replacements);
}

const char *settled_name(struct sampled_methods *methods, const char *name)
{
    return final_name(&methods->replacements, name);
}

void sampled_methods_free(struct sampled_methods *methods)
{
    for (size_t i = 0; i < methods->dictionaries.count; i++)
        free(methods->dictionaries.items[i].all.items);
    free(methods->dictionaries.items);
    name_table_free(&methods->replacements);
    name_table_free(&methods->by_key);
    name_table_free(&methods->names);
}
