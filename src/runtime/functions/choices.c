#include "runtime/functions/choices.h"

#include "layout/packing.h"
#include "loader/qualified_name.h"
#include "options/methods.h"
#include "options/option.h"
#include "runtime/basics/program_name.h"
#include "runtime/basics/warn.h"
#include "runtime/code/mappings.h"
#include "runtime/functions/object_symbols.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/life_cycle/start.h"

#include <errno.h>

enum {
    PROBE_LIMIT = 32,
    EPOCH_MASK = 0xff,
    FLAGS_MASK = 0xff00,
    LONGEST_NAME = 1024,
    MATCHED_LIMIT = 256
};

/* Written under the recorder's lock, and read without it. */
uint64_t choices[CHOICE_COUNT];
static struct {
    uint32_t clauses;
    uint32_t object; /* part of its fingerprint, if it may be unloaded */
} details[CHOICE_COUNT];

/* Under the recorder's lock. */
static struct {
    uint8_t epoch;
    size_t matched_count;
    uint32_t matched[MATCHED_LIMIT]; /* checksums of the patterns that have matched a function */
    struct configuration configuration;
    char name[LONGEST_NAME];
} state;

/* Where the function is, or else where it would go. A crowded table gives up an old answer. */
static size_t place_of(uintptr_t function)
{
    size_t home = home_of_choice(function);
    for (size_t step = 0; step < PROBE_LIMIT; step++) {
        size_t place = (home + step * step) % CHOICE_COUNT;
        uint64_t word = LOAD_RELAXED(choices[place]);
        if (word == 0 || word >> CHOICE_ADDRESS_SHIFT == function)
            return place;
    }
    return home;
}

static uint32_t object_stamp(uintptr_t function)
{
    uint64_t fingerprint = mappings_fingerprint(function);
    return (uint32_t)(fingerprint ^ fingerprint >> 32);
}

static void follow_configuration(void)
{
    if (state.epoch == current_epoch())
        return;
    /* Epochs come round again, so no answer may keep an old one. */
    for (size_t i = 0; state.epoch && i < CHOICE_COUNT; i++) {
        if (choices[i] & EPOCH_MASK)
            STORE_RELAXED(choices[i], choices[i] & ~(uint64_t)EPOCH_MASK);
    }
    control_lock(recorder.control);
    control_read(recorder.control, &state.configuration);
    control_unlock(recorder.control);
    state.epoch = state.configuration.settings.methods_epoch;
}

typedef void pattern_visitor(struct slice pattern, struct slice context);

static void for_each_pattern(pattern_visitor *visit, struct slice context)
{
    for (struct slice rules = configuration_rules(&state.configuration); rules.size > 0;) {
        struct option rule = option_from_text(slice_take_line(&rules));
        for (struct slice one; rule.key == OPTION_METHODS && pattern_next(&rule.value, &one);) {
            slice_take_prefix(&one, "!");
            visit(one, context);
        }
    }
    for (uint32_t i = 0; i < state.configuration.settings.trigger_count; i++)
        visit(trigger_pattern(&state.configuration.triggers[i]), context);
}

/* With the list full, nothing is known to have missed. */
static bool is_unmatched(struct slice pattern)
{
    uint32_t checksum = block_checksum(pattern);
    for (size_t i = 0; i < state.matched_count; i++) {
        if (state.matched[i] == checksum)
            return false;
    }
    return pattern.size > 0 && state.matched_count < MATCHED_LIMIT;
}

static void note_match(struct slice pattern, struct slice name)
{
    if (is_unmatched(pattern) && pattern_matches(pattern, name))
        state.matched[state.matched_count++] = block_checksum(pattern);
}

static struct choice choose_by_name(struct slice name)
{
    struct choice choice = {0};
    /* Generated writers are compiled with the program's flags. */
    if (slice_starts_with(name, "tdft_"))
        return choice;
    for_each_pattern(note_match, name);
    bool is_chosen = false;
    for (struct slice rules = configuration_rules(&state.configuration); rules.size > 0;) {
        struct option rule = option_from_text(slice_take_line(&rules));
        if (rule.key == OPTION_METHODS)
            is_chosen = patterns_choose(rule.value, name, is_chosen);
    }
    for (uint32_t i = 0; i < state.configuration.settings.trigger_count; i++) {
        if (pattern_matches(trigger_pattern(&state.configuration.triggers[i]), name))
            choice.clauses |= 1U << i;
    }
    choice.flags = is_chosen || choice.clauses ? CHOICE_FOLLOWED | CHOICE_RECORDED : 0;
    return choice;
}

static struct choice decide(uintptr_t function)
{
    follow_configuration();
    struct choice choice = {0};
    struct loaded_object object;
    if (find_loaded_object(function, &object)) {
        mappings_add(function);
        struct sink name = sink_over(state.name, sizeof state.name);
        put_qualified_name(&name, function_symbol(&object, function));
        choice = choose_by_name(sink_slice(&name));
        choice.flags |= stays_loaded(&object) ? 0 : CHOICE_MAY_UNLOAD;
    }
    size_t place = place_of(function);
    if (choices[place] >> CHOICE_ADDRESS_SHIFT == function)
        choice.flags |= choices[place] & CHOICE_FOLLOWED;
    if (choice.clauses || details[place].clauses)
        STORE_RELAXED(details[place].clauses, choice.clauses);
    if (choice.flags & CHOICE_MAY_UNLOAD)
        STORE_RELAXED(details[place].object, object_stamp(function));
    /* Pairs with the acquires in choice_for and choice_at_a_glance: the mapping is stored first. */
    STORE_RELEASE(choices[place],
                  (uint64_t)function << CHOICE_ADDRESS_SHIFT | choice.flags | state.epoch);
    return choice;
}

__attribute__((noinline)) static struct choice decide_if_recording(uintptr_t function)
{
    int error = errno;
    struct choice choice = {0};
    if (recorder_ready()) {
        guard_try_stack(STACK_FOR_TEXT);
        struct guard guard;
        recorder_lock(&guard);
        choice = decide(function);
        recorder_unlock(&guard);
    }
    errno = error;
    return choice;
}

struct choice choice_for(uintptr_t function)
{
    size_t place = place_of(function);
    uint64_t word = LOAD_ACQUIRE(choices[place]);
    bool is_current = word >> CHOICE_ADDRESS_SHIFT == function &&
                      (word & EPOCH_MASK) == current_epoch() &&
                      (!(word & CHOICE_MAY_UNLOAD) ||
                       LOAD_RELAXED(details[place].object) == object_stamp(function));
    if (!is_current)
        return decide_if_recording(function);
    return (struct choice){word & FLAGS_MASK, LOAD_RELAXED(details[place].clauses)};
}

bool may_be_followed(uintptr_t function)
{
    uint64_t word = LOAD_RELAXED(choices[place_of(function)]);
    return word >> CHOICE_ADDRESS_SHIFT == function ? word & CHOICE_FOLLOWED : word != 0;
}

static bool asks_for_functions(void)
{
    for (struct slice rules = configuration_rules(&state.configuration); rules.size > 0;) {
        struct option rule = option_from_text(slice_take_line(&rules));
        for (struct slice one; rule.key == OPTION_METHODS && pattern_next(&rule.value, &one);) {
            if (!slice_starts_with(one, "!"))
                return true;
        }
    }
    return false;
}

static void warn_if_unmatched(struct slice pattern, struct slice unused)
{
    (void)unused;
    if (!is_unmatched(pattern) || slice_is(pattern, "*"))
        return;
    /* Once, though both ends of a trigger have it. */
    state.matched[state.matched_count++] = block_checksum(pattern);
    struct sink text = sink_over(state.name, sizeof state.name);
    sink_put(&text, pattern);
    warn("no function that this process called matches '", sink_string(&text),
         "'; a pattern must cover the whole name, as in *::parse or parse_*", NULL);
}

void warn_about_unused_methods(bool has_instrumented_code)
{
    follow_configuration();
    if (has_instrumented_code)
        for_each_pattern(warn_if_unmatched, (struct slice){0});
    else if (asks_for_functions())
        warn("no function of ", program_name(), " was traced: " NO_INSTRUMENTED_CODE_ADVICE, NULL);
}
