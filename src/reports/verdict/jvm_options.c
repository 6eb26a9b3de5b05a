#include "reports/verdict/jvm_options.h"

struct option_search {
    const char *prefix;
    const char *part;
    struct slice value;
};

static void try_option(struct option_search *search, struct slice option)
{
    /* Letter case tells some options apart. */
    struct slice prefix = slice_of(search->prefix);
    if (slice_equals(slice_first(option, prefix.size), prefix) &&
        (!search->part || slice_contains(option, search->part)))
        search->value = slice_skip(option, prefix.size);
}

static struct slice find_option(const struct incident *incident, struct option_search search)
{
    const struct process *process = incident->process;
    struct slice rest = slice_of(process ? process_property(process, "runtime_options") : NULL);
    while (rest.size > 0)
        try_option(&search, slice_take_line(&rest));
    for (size_t i = 0; incident->javacore && i < incident->javacore->options.count; i++)
        try_option(&search, slice_of(incident->javacore->options.items[i].text));
    return search.value;
}

struct slice option_value(const struct incident *incident, const char *prefix)
{
    return find_option(incident, (struct option_search){.prefix = prefix});
}

bool has_option_with(const struct incident *incident, const char *prefix, const char *part)
{
    return find_option(incident, (struct option_search){.prefix = prefix, .part = part}).data;
}
