#include "decoders/openj9/stored_names.h"

#include "model/building.h"
#include "model/definitions.h"

enum {
    STORED_NAME_LIMIT = 4096
};

const struct stored_name *trc_find_name(struct trc_process *owner, struct slice text)
{
    struct model *model = owner->process->model;
    struct stored_name *name;
    HASH_FIND(hh, owner->names, text.data, text.size, name);
    if (!name && HASH_COUNT(owner->names) >= STORED_NAME_LIMIT) {
        text = slice_of("unknown");
        HASH_FIND(hh, owner->names, text.data, text.size, name);
    }
    if (name)
        return name;
    name = arena_allocate(&model->arena, sizeof *name);
    name->text = (struct slice){arena_copy(&model->arena, text), text.size};
    HASH_ADD_KEYPTR(hh, owner->names, name->text.data, text.size, name);

    bool is_internal = slice_equals(text, slice_of(TRC_INTERNAL_COMPONENT));
    struct slice module = is_internal ? slice_of("dg") : text;
    struct slice container = slice_of("");
    if (slice_ends_with(text, ")") && memchr(text.data, '(', text.size)) {
        container = slice_first(text, text.size - 1);
        module = slice_take_until(&container, '(');
    }
    name->id_offset = is_internal ? 0 : TRC_ID_OFFSET;
    name->component = component_create(owner->process, module, container);
    name->component->module = find_definitions(owner->process, name->component->name);
    return name;
}
