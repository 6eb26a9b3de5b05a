#include "runtime/triggers/conditions.h"

#include "runtime/modules/modules.h"
#include "template/value.h"

bool clause_names(const struct trigger *trigger, const struct tdft_module *module, unsigned id)
{
    struct module_view view = view_of(module);
    struct slice target = {trigger->target, strnlen(trigger->target, sizeof trigger->target)};
    struct selector selector;
    return selector_parse(target, &selector, NULL) && selector_matches(&selector, &view, id);
}

/* A module of OMR's ABI has no templates. Its arguments go by position, and count as signed. */
static struct slice template_of(const struct hit *hit, struct sink *made_up)
{
    static const char letters[] = "bhilzdns";
    static const char *const conversions[] = {"%hhd", "%hd", "%d",   "%lld",
                                              "%zd",  "%f",  "%.*s", "%s"};
    if (hit_definition(hit)->format)
        return slice_of(hit_definition(hit)->format);
    for (const char *letter = hit->signature; *letter; letter += 1 + (*letter == 'n'))
        sink_text(made_up, conversions[strchr(letters, *letter) - letters]);
    return sink_slice(made_up);
}

int find_subject(const struct condition *condition, const struct hit *hit, struct piece *piece)
{
    char buffer[4 * TEMPLATE_ARGUMENT_LIMIT + SINK_RESERVE_LIMIT];
    struct sink made_up = sink_over(buffer, sizeof buffer);
    struct slice format = template_of(hit, &made_up);
    int index = template_find_argument(
        format, (struct slice){condition->argument,
                               strnlen(condition->argument, sizeof condition->argument)});
    size_t place = 0;
    while (index >= 0 && template_next(&format, piece)) {
        if (piece->storage == STORE_NOTHING)
            continue;
        if (index-- == 0) {
            /* They may point into the buffer. */
            piece->literal = piece->conversion = piece->length = (struct slice){0};
            return (int)place;
        }
        struct value passed_over;
        place = value_from_arguments(piece, hit->arguments, hit->sizes, place, 0, &passed_over);
    }
    return -1;
}

bool subject_satisfies(const struct condition *condition, const struct piece *piece,
                       const union tdft_argument *arguments, const int32_t *sizes)
{
    struct value value;
    value_from_arguments(piece, arguments, sizes, 0, sizeof condition->text, &value);
    return condition->orders & order_of_value(condition, piece, &value);
}
