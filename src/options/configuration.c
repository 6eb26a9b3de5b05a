#include "options/configuration.h"

#include "base/io.h"
#include "options/methods.h"
#include "options/properties.h"

#include <errno.h>

static bool apply_option(struct change *change, const struct option *option,
                         const struct option *previous);

void configuration_init(struct configuration *configuration)
{
    configuration->settings = (struct settings){.sleep_ms = 30000, .fatal_assert = true};
    slice_copy(configuration->rules, RULES_SIZE, slice_of(DEFAULT_RULE "\n"));
}

struct slice configuration_rules(const struct configuration *configuration)
{
    return (struct slice){configuration->rules, strnlen(configuration->rules, RULES_SIZE - 1)};
}

static void give_notice(const struct change *change, struct slice subject, const char *message)
{
    struct complaint notice = {0};
    complain(&notice, subject, message);
    if (change->notice)
        change->notice(notice.message);
}

/* A repeated rule overrides all that its earlier copy did, so the list need not grow. */
static bool append_rule(char *rules, struct slice rule)
{
    struct slice all = {rules, strnlen(rules, RULES_SIZE - 1)};
    for (struct slice rest = all; rest.size > 0;) {
        struct slice line = slice_take_line(&rest);
        if (slice_equals(line, rule)) {
            memmove(rules + (line.data - rules), rest.data, rest.size);
            all.size -= (size_t)(rest.data - line.data);
            rules[all.size] = '\0';
            break;
        }
    }
    if (all.size + rule.size + 2 > RULES_SIZE)
        return false;
    memcpy(rules + all.size, rule.data, rule.size);
    memcpy(rules + all.size + rule.size, "\n", 2);
    return true;
}

static void notice_selector(const struct selector *selector, void *context)
{
    if (selector->warning)
        give_notice(context, selector->text, selector->warning);
}

static void renew_methods_epoch(struct settings *settings)
{
    settings->methods_epoch = (uint8_t)(settings->methods_epoch % UINT8_MAX + 1);
}

static bool apply_methods(struct change *change, struct slice patterns)
{
    if (patterns.size == 0)
        give_notice(change, slice_of("methods"), "'{}' chooses nothing; try {}={*} or {}={parse*}");
    for (struct slice pattern; pattern_next(&patterns, &pattern);) {
        if (pattern_has_types(pattern))
            give_notice(change, pattern, "'{}' stands for all overloads and template instances");
    }
    change->chooses_functions = true;
    renew_methods_epoch(&change->configuration->settings);
    return true;
}

static bool apply_selection(struct change *change, const struct option *option)
{
    struct configuration *configuration = change->configuration;
    if (option->value.size == 0 && option->key == OPTION_NONE) {
        configuration->settings.trigger_count = 0;
        configuration->rules[0] = '\0';
        change->clears_triggers = true;
        if (configuration->settings.methods_epoch)
            renew_methods_epoch(&configuration->settings);
        return true;
    }
    /* The manual's examples use "maximal" alone. */
    if (option->key <= OPTION_MAXIMAL && option->text.size == option->name.size)
        return true;
    if (option->value.size == 0)
        return complain(&change->complaint, option->name,
                        "'{}' needs tracepoints, as in {}=all or {}=app{level3}");
    if (!selection_walk(option->value, notice_selector, change, &change->complaint))
        return false;
    if (option->key == OPTION_PRINT || option->key == OPTION_IPRINT)
        configuration->settings.indent = option->key == OPTION_IPRINT;
    return true;
}

static bool apply_triggers(struct change *change, const struct option *option)
{
    struct configuration *configuration = change->configuration;
    uint32_t count = configuration->settings.trigger_count;
    struct list clauses = list_of(option->value);
    for (struct slice text; list_next(&clauses, &text);) {
        struct clause clause;
        if (!clause_parse(text, &clause, &change->complaint))
            return false;
        notice_selector(&clause.selector, change);
        if (clause.is_of_java || clause.trigger.action == ACTION_JVM_ONLY) {
            give_notice(change, text, "'{}' does not apply: it needs a JVM");
            continue;
        }
        if (clause.negated)
            continue;
        if (count + clause.has_exit_action >= TRIGGER_LIMIT)
            return complain(&change->complaint, text,
                            "there can be at most 32 trigger clauses; 'none' deletes them");
        configuration->triggers[count++] = clause.trigger;
        if (clause.has_exit_action)
            configuration->triggers[count++] = exit_trigger_of(&clause);
        if (trigger_pattern(&clause.trigger).size > 0)
            apply_methods(change, trigger_pattern(&clause.trigger));
    }
    configuration->settings.trigger_count = count;
    return true;
}

static bool apply_thread_count(struct change *change, const struct option *option)
{
    int32_t *start = &change->configuration->settings.thread_start_count;
    struct slice digits = option->value;
    bool negative = !slice_take_prefix(&digits, "+") && slice_take_prefix(&digits, "-");
    uint64_t magnitude;
    if (digits.size > 5 || !slice_to_decimal(digits, &magnitude))
        return complain(&change->complaint, option->value,
                        "expected a number of at most five digits, as in resumecount=1");
    if (*start != 0)
        return complain(
            &change->complaint, option->name,
            "threads already have a starting count; give only one of suspendcount and resumecount");
    int32_t count = negative ? -(int32_t)magnitude : (int32_t)magnitude;
    *start = option->key == OPTION_RESUME_COUNT ? -count : count - 1;
    return true;
}

static bool apply_sleep_time(struct change *change, struct slice value)
{
    struct slice unit = value;
    uint64_t time;
    uint64_t scale = 1;
    bool is_number = slice_to_decimal(slice_take_digits(&unit), &time);
    if (slice_is(unit, "s"))
        scale = 1000;
    if (!is_number || (unit.size > 0 && scale == 1 && !slice_is(unit, "ms")) ||
        time > UINT32_MAX / scale)
        return complain(&change->complaint, value,
                        "expected a time such as 500ms or 5s, of at most 49 days");
    change->configuration->settings.sleep_ms = (uint32_t)(time * scale);
    return true;
}

static bool apply_buffers(struct change *change, struct slice value)
{
    struct list items = list_of(value);
    for (struct slice item; list_next(&items, &item);) {
        bool has_mode = slice_ends_with(item, "dynamic");
        if (has_mode) {
            bool drops = slice_ends_with(item, "nodynamic");
            change->configuration->settings.drop_when_full = drops;
            item.size -= strlen(drops ? "nodynamic" : "dynamic");
        }
        uint64_t size;
        if (has_mode && item.size == 0)
            continue;
        if (!parse_size(item, "bkm", &size) || size < 1000 || size > 256 << 20)
            return complain(
                &change->complaint, item,
                "expected dynamic, nodynamic or a size from 1000 to 256m, as in buffers=64k");
        if (!change->startup)
            return complain(
                &change->complaint, item,
                "the buffer size is fixed once the program has started; set it in TDFTRACE");
        change->startup->buffer_size = size;
    }
    return true;
}

/* The fault is in the file, so point at the option that names it, and give the line in words. */
static bool blame_line(struct change *change, const struct option *option, const char *path,
                       size_t line_number)
{
    char buffer[sizeof change->complaint.message];
    struct sink message = sink_over(buffer, sizeof buffer);
    sink_text(&message, path);
    sink_char(&message, ':');
    sink_unsigned(&message, line_number);
    sink_text(&message, ": ");
    sink_text(&message, change->complaint.message);
    change->complaint.message[0] = '\0';
    return complain_with(&change->complaint, option->text, "{?}", sink_slice(&message));
}

static bool apply_property(struct change *change, const struct option *option)
{
    if (option->key == OPTION_PROPERTIES)
        return complain(&change->complaint, option->text,
                        "a properties file cannot name another; list both in the options");
    return apply_option(change, option, &(struct option){0});
}

static bool apply_properties(struct change *change, const struct option *option)
{
    char path[PATH_MAX];
    slice_copy(path, sizeof path,
               option->value.size > 0 ? option->value : slice_of("IBMTRACE.properties"));
    ssize_t size = read_small_file(path, change->properties, sizeof change->properties);
    if (size < 0)
        return complain_with(&change->complaint, option->text,
                             errno == ENOENT ? "there is no file '{?}'" : "cannot read '{?}'",
                             slice_of(path));
    if (size > PROPERTIES_LIMIT)
        return complain_with(&change->complaint, option->text, "'{?}' is larger than 256 KiB",
                             slice_of(path));
    if (memchr(change->properties, '\0', (size_t)size))
        return complain_with(&change->complaint, option->text,
                             "'{?}' is a binary or UTF-16 file; save it as UTF-8 text",
                             slice_of(path));
    bool good = true;
    struct properties file = properties_in(change->properties, (size_t)size);
    for (struct option property; properties_next(&file, &property);) {
        bool is_first_fault = !change->complaint.message[0];
        if (!apply_property(change, &property))
            good = is_first_fault && blame_line(change, option, path, file.line_number);
    }
    return good;
}

static bool has_no_value(struct change *change, const struct option *option)
{
    return option->value.size == 0 ||
           complain(&change->complaint, option->name, "'{}' takes no value; write the word alone");
}

static bool apply_startup_option(struct change *change, const struct option *option)
{
    struct startup *startup = change->startup;
    uint64_t limit;
    if (!startup)
        return complain(&change->complaint, option->name,
                        "'{}' works only at start-up; set it in TDFTRACE");
    switch (option->key) {
    case OPTION_RING:
        return parse_file_option(option, &startup->ring, &change->complaint);
    case OPTION_OUTPUT:
        return parse_file_option(option, &startup->output, &change->complaint);
    case OPTION_EXCEPTION_OUTPUT:
        return parse_file_option(option, &startup->exception_output, &change->complaint);
    case OPTION_PROPERTIES:
        return apply_properties(change, option);
    case OPTION_CRASH:
        if (!has_no_value(change, option))
            return false;
        startup->catches_crashes = true;
        return true;
    default:
        if (!slice_to_decimal(option->value, &limit) || limit > HIGHEST_TEXT_LIMIT)
            return complain(&change->complaint, option->value,
                            "expected a length from 0 to 32000, as in maxstringlength=256");
        startup->text_limit = (uint32_t)limit;
        return true;
    }
}

static bool apply_switch(struct change *change, const struct option *option)
{
    if (!has_no_value(change, option))
        return false;
    if (option->key == OPTION_SUSPEND || option->key == OPTION_RESUME)
        change->suspension = option->key == OPTION_SUSPEND ? SUSPENSION_SET : SUSPENSION_LIFTED;
    else if (option->key == OPTION_WHAT)
        change->wants_what = true;
    else if (option->key == OPTION_HELP)
        change->wants_help = true;
    else
        change->configuration->settings.fatal_assert = option->key == OPTION_FATAL_ASSERT;
    return true;
}

static bool take_effect(struct change *change, const struct option *option)
{
    if (option->key <= OPTION_NONE)
        return apply_selection(change, option);
    if (option->key >= OPTION_RING)
        return apply_startup_option(change, option);
    switch (option->key) {
    case OPTION_TRIGGER:
        return apply_triggers(change, option);
    case OPTION_SUSPEND_COUNT:
    case OPTION_RESUME_COUNT:
        return apply_thread_count(change, option);
    case OPTION_SLEEP_TIME:
        return apply_sleep_time(change, option->value);
    case OPTION_BUFFERS:
        return apply_buffers(change, option->value);
    case OPTION_METHODS:
        return apply_methods(change, option->value);
    case OPTION_JVM_ONLY:
        give_notice(
            change, option->name,
            slice_is(option->name, "methods")
                ? "'{}' does not apply: it needs a JVM, since a pattern with . or / is about Java"
                : "'{}' does not apply: it needs a JVM");
        return true;
    case OPTION_IGNORED:
        return true;
    default:
        return apply_switch(change, option);
    }
}

static bool apply_option(struct change *change, const struct option *option,
                         const struct option *previous)
{
    if (!check_braces(option->text, &change->complaint))
        return false;
    if (option->key == OPTION_UNKNOWN)
        return complain_unknown_option(&change->complaint, option, previous);
    if (slice_contains(option->text, "\n") || slice_contains(option->text, "\r"))
        return complain(&change->complaint, option->text, "keep each option on one line");
    if (!take_effect(change, option))
        return false;
    if (option->key == OPTION_WHAT || option->key == OPTION_HELP || option->key == OPTION_JVM_ONLY)
        return true;
    return (append_rule(change->configuration->rules, option->text) &&
            append_rule(change->added_rules, option->text)) ||
           complain(&change->complaint, option->name,
                    "the options in force exceed 16 KiB; 'none' starts afresh");
}

bool change_apply(struct change *change, struct slice options)
{
    change->complaint = (struct complaint){0};
    change->added_rules[0] = '\0';
    change->suspension = SUSPENSION_KEPT;
    change->clears_triggers = change->wants_what = change->wants_help = false;
    change->chooses_functions = false;
    bool good = true;
    struct option previous = {0};
    for (struct option option; option_next(&options, &option); previous = option)
        good = apply_option(change, &option, &previous) && good;
    return good;
}

bool change_fits(struct change *change, struct slice options, const struct module_view *module)
{
    /* The options themselves first, so that the complaint can point into them. */
    for (struct option option; option_next(&options, &option);) {
        if (!rules_fit(option.text, module, &change->complaint))
            return false;
    }
    return rules_fit(slice_of(change->added_rules), module, &change->complaint);
}
