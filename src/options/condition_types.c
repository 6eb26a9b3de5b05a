#include "options/condition_types.h"

#include "template/template.h"

static bool find_piece(const struct condition *condition, struct slice format, struct piece *piece)
{
    int index = template_find_argument(format, slice_of(condition->argument));
    while (index >= 0 && template_next(&format, piece)) {
        if (piece->storage != STORE_NOTHING && index-- == 0)
            return true;
    }
    return false;
}

/* Digits can equal a text, but their order as text is not the one that was meant. */
static bool suits(const struct condition *condition, const struct piece *piece)
{
    if (piece->storage != STORE_TEXT)
        return condition->is_number || piece->letter == 'c';
    return !condition->is_number || condition->orders == ORDER_EQUAL ||
           condition->orders == (ORDER_LESS | ORDER_GREATER);
}

bool clause_suits_types(const struct clause *clause, const struct module_view *module,
                        struct complaint *complaint)
{
    const struct condition *condition = &clause->trigger.condition;
    if (!condition->orders || condition->on_duration)
        return true;
    bool has_argument = false;
    for (size_t id = 0; id < module->count; id++) {
        struct piece piece;
        if (!selector_matches(&clause->selector, module, id) ||
            !find_piece(condition, slice_of(module->definitions[id].format), &piece))
            continue;
        if (suits(condition, &piece))
            return true;
        has_argument = true;
    }
    if (!has_argument)
        return true;
    return complain_with(complaint, clause->text,
                         condition->is_number
                             ? "in '{}', '{?}' is text, so it is compared by its letters and not "
                               "as a number; quote the value if that is meant"
                             : "in '{}', '{?}' is a number and the value is not, so the condition "
                               "is never true",
                         slice_of(condition->argument));
}
