#include "template/pairing.h"

#include "template/types.h"

bool closes_span(const struct tdft_definition *definition)
{
    return type_is_exit(definition->type) || (type_is_entry(definition->type) &&
                                              slice_ends_with(slice_of(definition->name), "_exit"));
}

bool opens_span(const struct tdft_definition *definition)
{
    return type_is_entry(definition->type) && !closes_span(definition);
}

bool is_java_method(const char *component, const struct tdft_definition *definition)
{
    return strcmp(component, "mt") == 0 &&
           (slice_starts_with(slice_of(definition->name), "Trc_Method") ||
            (definition->format && strstr(definition->format, JAVA_METHOD_TEMPLATE)));
}

static bool is_marker(struct slice word)
{
    static const char *const markers[] = {"entry",    "enter", "entered",
                                          "entering", "start", "begin"};
    while (word.size > 0 && ascii_is_digit(word.data[word.size - 1]))
        word.size--;
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        if (slice_is(word, markers[i]))
            return true;
    }
    return false;
}

struct slice entry_stem(const char *name)
{
    static const char *const endings[] = {"entry", "entered", "enter"};
    struct slice whole = slice_of(name);
    struct slice stem = whole;
    struct slice rest = whole;
    for (size_t index = 0; rest.size > 0; index++) {
        struct slice word = slice_take_until(&rest, '_');
        if (index >= 2 && is_marker(word))
            stem = slice_between(whole.data, word.data - 1);
    }
    for (size_t i = 0; stem.size == whole.size && i < COUNT_OF(endings); i++) {
        if (slice_ends_with(whole, endings[i]))
            stem.size -= strlen(endings[i]);
    }
    if (slice_ends_with(stem, "_"))
        stem.size--;
    return stem;
}

size_t stem_match(const struct tdft_definition *entry, const struct tdft_definition *exit)
{
    struct slice stem = entry_stem(entry->name);
    struct slice name = slice_of(exit->name);
    if (!slice_equals_nocase(slice_first(name, stem.size), stem))
        return 0;
    struct slice rest = slice_skip(name, stem.size);
    return rest.size == 0 || rest.data[0] == '_' || slice_is(rest, "exit") ? stem.size : 0;
}

size_t nearest_earlier_entry(const struct tdft_definition *definitions, size_t exit)
{
    for (size_t id = exit; id-- > 0;) {
        if (opens_span(&definitions[id]))
            return id;
    }
    return exit;
}

struct pairing find_entries(const struct tdft_definition *definitions, size_t count, size_t exit)
{
    struct pairing pairing = {0};
    size_t longest = 1;
    /* Newest first, since replacements are appended and the list may overflow. */
    for (size_t id = count; id-- > 0;) {
        size_t match =
            opens_span(&definitions[id]) ? stem_match(&definitions[id], &definitions[exit]) : 0;
        if (match > longest) {
            longest = match;
            pairing.count = 0;
        }
        if (match == longest && pairing.count < PAIRING_LIMIT)
            pairing.entries[pairing.count++] = (uint16_t)id;
    }
    size_t nearest = nearest_earlier_entry(definitions, exit);
    if (pairing.count == 0 && nearest != exit)
        pairing = (struct pairing){.entries = {(uint16_t)nearest}, .count = 1, .is_guess = true};
    return pairing;
}

bool is_pair(const struct tdft_definition *definitions, size_t count, size_t entry, size_t exit)
{
    if (!opens_span(&definitions[entry]) || !closes_span(&definitions[exit]))
        return false;
    if (!stem_match(&definitions[entry], &definitions[exit]) &&
        nearest_earlier_entry(definitions, exit) != entry)
        return false;
    struct pairing pairing = find_entries(definitions, count, exit);
    for (size_t i = 0; i < pairing.count; i++) {
        if (pairing.entries[i] == entry)
            return true;
    }
    return false;
}
