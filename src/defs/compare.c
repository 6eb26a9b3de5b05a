#include "defs/compare.h"

#include "template/template.h"

static bool next_conversion(struct slice *format, struct piece *piece)
{
    while (template_next(format, piece)) {
        if (piece->storage != STORE_NOTHING || piece->code == CODE_STACK)
            return true;
    }
    return false;
}

static bool store_alike(struct slice old, struct slice new)
{
    for (struct piece a, b;;) {
        bool has_old = next_conversion(&old, &a);
        bool has_new = next_conversion(&new, &b);
        if (!has_old || !has_new)
            return has_old == has_new;
        if (a.storage != b.storage || (a.width == AMOUNT_STAR) != (b.width == AMOUNT_STAR) ||
            (a.precision == AMOUNT_STAR) != (b.precision == AMOUNT_STAR))
            return false;
    }
}

static void compare_argument_names(const struct module *old, const struct module *new, size_t id,
                                   struct diagnostics *diagnostics)
{
    struct slice before = slice_of(old->definitions.items[id].format);
    struct slice after = slice_of(new->definitions.items[id].format);
    struct sink old_name = sink_growing();
    struct sink new_name = sink_growing();
    struct slice rest = before;
    struct piece piece;
    for (size_t index = 0; !slice_equals(before, after) && next_conversion(&rest, &piece);
         index++) {
        template_argument_name(before, index, &old_name);
        template_argument_name(after, index, &new_name);
        if (!slice_equals(sink_slice(&old_name), sink_slice(&new_name)))
            diagnose(diagnostics, SEVERITY_WARNING, "renamed", module_location(new, id),
                     "%s.%zu: the exported argument '%s' becomes '%s', which breaks queries and "
                     "triggers that name it",
                     new->name, id, sink_string(&old_name), sink_string(&new_name));
        sink_rewind(&old_name, 0);
        sink_rewind(&new_name, 0);
    }
    sink_free(&old_name);
    sink_free(&new_name);
}

/*
 * Where the name is, other than at an id where `other` has it too. Obsolete tracepoints share
 * names.
 */
static ptrdiff_t moved_to(const struct module *module, const struct module *other, const char *name)
{
    for (size_t id = 0; id < module->definitions.count; id++) {
        bool is_in_place =
            id < other->definitions.count && strcmp(other->definitions.items[id].name, name) == 0;
        if (!is_in_place && strcmp(module->definitions.items[id].name, name) == 0)
            return (ptrdiff_t)id;
    }
    return -1;
}

/* False if the ids have shifted, which makes all later ones differ too. */
static bool check_new_name(const struct module *old, const struct module *new, size_t id,
                           struct diagnostics *diagnostics)
{
    const struct tdft_definition *before = &old->definitions.items[id];
    const struct tdft_definition *after = &new->definitions.items[id];
    struct location location = module_location(new, id);
    ptrdiff_t old_one_is_at = moved_to(new, old, before->name);
    bool new_one_was_elsewhere = moved_to(old, new, after->name) >= 0;
    /*
     * The safe way to change arguments: the old line is retired under a new name, and its name
     * is appended.
     */
    bool is_retired = after->obsolete && !new_one_was_elsewhere &&
                      strcmp(before->format, after->format) == 0 &&
                      (old_one_is_at < 0 || (size_t)old_one_is_at >= old->definitions.count);
    if (is_retired)
        return true;
    if (old_one_is_at >= 0 && new_one_was_elsewhere)
        diagnose(diagnostics, SEVERITY_ERROR, NULL, location,
                 "%s was moved from %s.%zu to %s.%td; ids are positions, so put the lines back in "
                 "their old order",
                 before->name, old->name, id, new->name, old_one_is_at);
    else if (old_one_is_at >= 0)
        diagnose(diagnostics, SEVERITY_ERROR, NULL, location,
                 "%s was inserted at %s.%zu, which moves %s and all after it; append it at the end "
                 "of the file",
                 after->name, new->name, id, before->name);
    else if (new_one_was_elsewhere || strcmp(before->format, after->format) != 0)
        diagnose(diagnostics, SEVERITY_ERROR, NULL, location,
                 "%s was removed from %s.%zu; keep its line and mark it Obsolete, and append any "
                 "replacement at the end",
                 before->name, old->name, id);
    else
        diagnose(diagnostics, SEVERITY_WARNING, "renamed", location,
                 "%s.%zu: %s becomes %s, which breaks queries and options that name it", new->name,
                 id, before->name, after->name);
    return old_one_is_at < 0 && !new_one_was_elsewhere;
}

void compare_modules(const struct module *old, const struct module *new,
                     struct diagnostics *diagnostics)
{
    for (size_t id = 0; id < old->definitions.count; id++) {
        const struct tdft_definition *before = &old->definitions.items[id];
        if (id == new->definitions.count) {
            diagnose(diagnostics, SEVERITY_ERROR, NULL, module_location(new, id - 1),
                     "%s was removed from %s.%zu; keep its line and mark it Obsolete, so that its "
                     "id is never reused",
                     before->name, old->name, id);
            return;
        }
        const struct tdft_definition *after = &new->definitions.items[id];
        if (strcmp(before->name, after->name) != 0) {
            if (!check_new_name(old, new, id, diagnostics))
                return;
        } else if (!store_alike(slice_of(before->format), slice_of(after->format))) {
            diagnose(diagnostics, SEVERITY_ERROR, NULL, module_location(new, id),
                     "%s.%zu %s: its stored arguments changed from \"%s\"; restore them, mark it "
                     "Obsolete, and append a new tracepoint at the end",
                     new->name, id, after->name, before->format);
        } else {
            compare_argument_names(old, new, id, diagnostics);
        }
    }
}
