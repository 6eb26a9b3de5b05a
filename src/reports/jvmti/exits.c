#include "reports/jvmti/exits.h"

#include "defs/catalog.h"
#include "reports/jvmti/names.h"
#include "template/pairing.h"

#include <stdio.h>

static const char *fixed_error_of(const struct tracepoint *tracepoint)
{
    static const struct {
        const char *component;
        uint16_t first;
        uint16_t last;
        const char *error;
    } exits[] = {
        {"j9jvmti", 483, 483, "UNSUPPORTED_VERSION (68)"},
        {"j9jvmti", 484, 486, "ILLEGAL_ARGUMENT (103)"},
        {"j9jvmti", 520, 520, "INTERNAL (113)"},
        {"omrti", 1, 1, "OMRTI_ERROR_UNSUPPORTED_VERSION"},
        {"omrti", 2, 4, "OMR_ERROR_ILLEGAL_ARGUMENT (9)"},
        {"omrti", 5, 5, "OMR_ERROR_INTERNAL (8)"},
    };
    for (size_t i = 0; tracepoint->type == TYPE_EXIT_EXCEPTION && i < COUNT_OF(exits); i++) {
        if (tracepoint->id >= exits[i].first && tracepoint->id <= exits[i].last &&
            strcmp(tracepoint->component->name, exits[i].component) == 0)
            return exits[i].error;
    }
    return NULL;
}

/* Empty if our table lacks it. */
static struct slice our_name_of(const struct tracepoint *tracepoint)
{
    const struct component *component = tracepoint->component;
    const struct module *ours = catalog_find(&component->process->model->known, component->name);
    bool is_there = ours && tracepoint->id < ours->definitions.count;
    return slice_of(is_there ? ours->definitions.items[tracepoint->id].name : "");
}

/* OpenJ9's names serve functions that are newer than our table, and ours a .dat without names. */
static struct exit_meaning meaning_by_name(const struct tracepoint *tracepoint)
{
    static const struct {
        const char *prefix;
        enum exit_kind kind;
        const char *shown;
    } prefixes[] = {
        {"Trc_JVMTI_jvmtiHook", EXIT_OF_HOOK, "jvmtiHook"},
        {"hook_", EXIT_OF_HOOK, "jvmtiHook"},
        {"Trc_JVMTI_jvmti", EXIT_OF_FUNCTION, ""},
        {"jvmti_", EXIT_OF_FUNCTION, ""},
        {"Trc_OMRTI_omrti", EXIT_OF_OMR_FUNCTION, "omrti"},
        {"omrti_", EXIT_OF_OMR_FUNCTION, "omrti"},
    };
    struct slice name = slice_of(tracepoint->definition->name);
    if (!slice_starts_with(name, "Trc_"))
        name = our_name_of(tracepoint);
    struct exit_meaning meaning = {.kind = EXIT_OF_OTHER};
    for (size_t i = 0; meaning.kind == EXIT_OF_OTHER && i < COUNT_OF(prefixes); i++) {
        if (!slice_take_prefix(&name, prefixes[i].prefix))
            continue;
        struct slice function = slice_take_until(&name, '_');
        /* These replaced tracepoints of the same names without the 2. */
        if (tracepoint->id >= 513 && tracepoint->id <= 518 && slice_ends_with(function, "2"))
            function.size--;
        meaning.kind = prefixes[i].kind;
        snprintf(meaning.function, sizeof meaning.function, "%s%.*s", prefixes[i].shown,
                 SLICE_ARGS(function));
    }
    return meaning;
}

static bool begins_with_code(const struct tracepoint *tracepoint)
{
    if (tracepoint->argument_count == 0)
        return false;
    const struct piece *first = tracepoint->arguments[0].piece;
    return first->storage != STORE_TEXT && !piece_is_pointer(first) &&
           (slice_ends_with(first->literal, "returning ") ||
            slice_ends_with(first->literal, "gave "));
}

struct exit_meaning meaning_of_exit(const struct tracepoint *tracepoint)
{
    const char *component = tracepoint->component->name;
    if ((strcmp(component, "j9jvmti") != 0 && strcmp(component, "omrti") != 0) ||
        !tracepoint->definition || !closes_span(tracepoint->definition))
        return (struct exit_meaning){.kind = EXIT_OF_OTHER};
    struct exit_meaning meaning = meaning_by_name(tracepoint);
    meaning.fixed_error = fixed_error_of(tracepoint);
    meaning.has_code = begins_with_code(tracepoint);
    return meaning;
}

enum exit_outcome outcome_of_exit(const struct exit_meaning *meaning, const struct event *exit,
                                  struct short_text *error)
{
    if (meaning->fixed_error) {
        *error = shortened(slice_of(meaning->fixed_error));
        return EXIT_FAILED;
    }
    struct arguments arguments;
    if (!meaning->has_code || !event_decode(exit, &arguments))
        return EXIT_UNREADABLE;
    int64_t code = (int64_t)arguments.values[0].bits;
    if (code == 0)
        return EXIT_SUCCEEDED;
    const char *name =
        meaning->kind == EXIT_OF_FUNCTION ? jvmti_error_name(code) : omr_error_name(code);
    snprintf(error->text, sizeof error->text, "%s (%jd)", name ? name : "error", (intmax_t)code);
    return EXIT_FAILED;
}
