#include "options/selection.h"

#include "template/types.h"

static bool parse_ids(struct slice ids, struct selector *selector, struct complaint *complaint)
{
    const char *advice = "expected an id or a range in '{}', as in app.3 or app.3-7";
    struct slice first = slice_take_digits(&ids);
    selector->kind = SELECT_IDS;
    /* OpenJ9 reads "app." as app.0. */
    if ((first.size > 0 || ids.size > 0) && !slice_to_decimal(first, &selector->first))
        return complain(complaint, selector->text, advice);
    selector->last = selector->first;
    if (ids.size > 0 && !(slice_take_prefix(&ids, "-") && slice_to_decimal(ids, &selector->last)))
        return complain(complaint, selector->text, advice);
    if (slice_is(selector->name, "all"))
        return complain(complaint, selector->text,
                        "ids belong to one component; put its name in place of 'all' in '{}'");
    if (selector->first > selector->last) {
        uint64_t higher = selector->first;
        selector->first = selector->last;
        selector->last = higher;
        selector->reversed = true;
    }
    return true;
}

static bool parse_qualifier(struct slice rest, struct selector *selector,
                            struct complaint *complaint)
{
    const char *close = memchr(rest.data, rest.data[0] == '{' ? '}' : ')', rest.size);
    if (!close)
        return complain(complaint, rest, "'{}' is never closed; unite groups with ';' and not ','");
    struct slice qualifier = slice_trim(slice_between(rest.data + 1, close));
    struct slice after = slice_between(close + 1, slice_end(rest));
    if (slice_starts_with(after, "{") || slice_starts_with(after, "("))
        selector->warning = "only the first qualifier of '{}' counts";
    else if (after.size > 0)
        return complain(complaint, after, "unexpected '{}'; separate items with a comma");
    if (qualifier.size == 0)
        return complain(complaint, rest,
                        "expected a level or a group in the braces, as in app{level3}");
    if (slice_contains(qualifier, ",") || slice_contains(qualifier, "{"))
        return complain(complaint, qualifier,
                        "unite the groups in '{}' with ';', as in app{entry;exit}");
    struct slice level = qualifier;
    if (slice_take_prefix(&level, "level") || slice_take_prefix(&level, "l")) {
        if (level.size == 0)
            return complain(complaint, qualifier, "the level needs a number, as in level3");
        if (slice_to_decimal(slice_trim(level), &selector->last)) {
            selector->kind = SELECT_LEVEL;
            return true;
        }
    }
    selector->kind = SELECT_GROUPS;
    selector->groups = qualifier;
    return true;
}

bool selector_parse(struct slice text, struct selector *selector, struct complaint *complaint)
{
    *selector = (struct selector){.text = text};
    struct slice rest = text;
    selector->name = slice_take_word(&rest);
    if (selector->name.size == 0)
        return complain(complaint, text,
                        "expected a component here, such as all, app{level3} or app.5");
    if (ascii_is_digit(text.data[0])) {
        selector->warning = "'{}' selects nothing; each id needs its component, as in app.{}";
        return true;
    }
    if (rest.size == 0)
        return true;
    if (slice_take_prefix(&rest, "."))
        return parse_ids(rest, selector, complaint);
    if (rest.data[0] == '{' || rest.data[0] == '(')
        return parse_qualifier(rest, selector, complaint);
    return complain(complaint, rest, "unexpected '{}'; separate items with a comma");
}

struct walk {
    selector_visitor *visit;
    void *context;
    struct complaint *complaint;
};

static bool strip_list(struct slice *item)
{
    struct slice ids = *item;
    if (slice_take_prefix(&ids, "tpnid") &&
        (strip_brackets(&ids, '{') || strip_brackets(&ids, '('))) {
        *item = ids;
        return true;
    }
    return strip_brackets(item, '{');
}

static bool walk_list(const struct walk *walk, struct slice text, bool negated, unsigned depth)
{
    if (depth > 32)
        return complain(walk->complaint, text, "lists can nest at most 32 deep");
    /* A leading "!" covers the whole list, and a later one its own item. */
    negated = slice_take_prefix(&text, "!") || negated;
    struct list list = list_of(text);
    for (struct slice item; list_next(&list, &item);) {
        bool item_negated = slice_take_prefix(&item, "!") || negated;
        struct selector selector;
        if (strip_list(&item)) {
            if (!walk_list(walk, item, item_negated, depth + 1))
                return false;
        } else if (!selector_parse(item, &selector, walk->complaint)) {
            return false;
        } else if (walk->visit) {
            selector.negated = item_negated;
            walk->visit(&selector, walk->context);
        }
    }
    return true;
}

/* OpenJ9 skips a leading "backtrace[,N]", and takes everything if nothing follows. */
static struct slice without_backtrace(struct slice value)
{
    struct list list = list_of(value);
    struct slice item;
    if (!list_next(&list, &item) || !slice_is(item, "backtrace"))
        return value;
    if (list.rest.size > 0 && ascii_is_digit(list.rest.data[0]))
        list_next(&list, &item);
    return list.rest.size > 0 ? list.rest : slice_of("all");
}

bool selection_walk(struct slice value, selector_visitor *visit, void *context,
                    struct complaint *complaint)
{
    struct walk walk = {visit, context, complaint};
    return walk_list(&walk, without_backtrace(value), false, 0);
}

/* As the manual has it, {exit} and {exception} each take in Exit-Exception. */
static bool type_is_in_group(unsigned type, struct slice group)
{
    if (slice_is(group, type_group(type)))
        return true;
    if (type != TYPE_ENTRY_EXCEPTION && type != TYPE_EXIT_EXCEPTION)
        return false;
    return slice_is(group, type_group(type - 1)) || slice_is(group, type_group(TYPE_EXCEPTION));
}

bool is_type_group(struct slice group)
{
    for (unsigned type = 0; type < TYPE_COUNT; type++) {
        if (type_is_in_group(type, group))
            return true;
    }
    return false;
}

static bool is_in_group(const struct tdft_definition *definition, struct slice group)
{
    return slice_lists(slice_of(definition->groups), group) ||
           type_is_in_group(definition->type, group);
}

bool selector_matches(const struct selector *selector, const struct module_view *module, size_t id)
{
    static const struct tdft_definition unknown = {.type = TYPE_COUNT, .level = UINT16_MAX};
    const struct tdft_definition *definition =
        id < module->count ? &module->definitions[id] : &unknown;
    if (module->auxiliary)
        return false;
    if (!slice_is(selector->name, "all") && !slice_is(selector->name, module->name))
        return selector->kind == SELECT_WHOLE &&
               slice_equals(selector->name, slice_of(definition->name));
    switch (selector->kind) {
    case SELECT_LEVEL:
        return definition->level <= selector->last;
    case SELECT_IDS:
        return id >= selector->first && id <= selector->last;
    case SELECT_GROUPS:
        for (struct slice rest = selector->groups; rest.size > 0;) {
            if (is_in_group(definition, slice_trim(slice_take_until(&rest, ';'))))
                return true;
        }
        return false;
    default:
        return true;
    }
}

static bool has_group(const struct module_view *module, struct slice group,
                      struct complaint *complaint)
{
    if (is_type_group(group))
        return true;
    struct suggestion suggestion = suggestion_for(group);
    for (unsigned type = 0; type < TYPE_COUNT; type++)
        suggestion_consider(&suggestion, slice_of(type_group(type)));
    for (size_t id = 0; id < module->count; id++) {
        if (is_in_group(&module->definitions[id], group))
            return true;
    }
    for (size_t id = 0; id < module->count; id++) {
        for (struct slice rest = slice_of(module->definitions[id].groups); rest.size > 0;)
            suggestion_consider(&suggestion, slice_take_until(&rest, ','));
    }
    return complain_unknown(complaint, "group", &suggestion,
                            "use a Group= name of the component, or a type such as entry");
}

bool selector_fits(const struct selector *selector, const struct module_view *module,
                   struct complaint *complaint)
{
    if (!slice_is(selector->name, module->name))
        return true;
    if (module->auxiliary)
        return complain(
            complaint, selector->name,
            "'{}' is auxiliary and cannot be selected; select the event that raises it");
    if (selector->kind == SELECT_IDS && selector->last >= module->count) {
        char buffer[2 * SINK_RESERVE_LIMIT];
        struct sink count = sink_over(buffer, sizeof buffer);
        sink_unsigned(&count, module->count);
        return complain_with(complaint, selector->text, "'{}' is past the end; use ids below {?}",
                             sink_slice(&count));
    }
    for (struct slice rest = selector->groups; rest.size > 0;) {
        if (!has_group(module, slice_trim(slice_take_until(&rest, ';')), complaint))
            return false;
    }
    return true;
}

struct inclusion {
    const struct module_view *module;
    size_t id;
    bool started;
    bool included;
};

static void update_inclusion(const struct selector *selector, void *context)
{
    struct inclusion *inclusion = context;
    if (!inclusion->started)
        inclusion->included = selector->negated;
    inclusion->started = true;
    if (selector_matches(selector, inclusion->module, inclusion->id))
        inclusion->included = !selector->negated;
}

bool selection_includes(struct slice value, const struct module_view *module, size_t id)
{
    struct inclusion inclusion = {.module = module, .id = id};
    selection_walk(value, update_inclusion, &inclusion, NULL);
    return inclusion.included;
}
