#include "options/trigger.h"

#include "options/methods.h"
#include "template/pairing.h"
#include "template/template.h"

enum {
    FIELD_LIMIT = 5
};

static bool parse_action(struct slice name, uint32_t *action, struct complaint *complaint)
{
    static const struct {
        const char *name;
        enum action action;
    } actions[] = {
        {"resume", ACTION_RESUME},     {"resumethis", ACTION_RESUME_THIS},
        {"suspend", ACTION_SUSPEND},   {"suspendthis", ACTION_SUSPEND_THIS},
        {"snap", ACTION_SNAP},         {"stack", ACTION_STACK},
        {"assert", ACTION_SNAP},       {"coredump", ACTION_CORE_DUMP},
        {"sysdump", ACTION_CORE_DUMP}, {"sleep", ACTION_SLEEP},
        {"abort", ACTION_ABORT},       {"segv", ACTION_SEGV},
        {"sigsegv", ACTION_SEGV},      {"jstacktrace", ACTION_JVM_ONLY},
        {"javadump", ACTION_JVM_ONLY}, {"heapdump", ACTION_JVM_ONLY},
        {"ceedump", ACTION_JVM_ONLY},
    };
    struct suggestion suggestion = suggestion_for(name);
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        if (slice_is(name, actions[i].name)) {
            *action = actions[i].action;
            return true;
        }
        suggestion_consider(&suggestion, slice_of(actions[i].name));
    }
    if (name.size == 0)
        return complain(complaint, name, "the clause needs an action, as in tpnid{app.1,snap}");
    return complain_unknown(complaint, "action", &suggestion,
                            "use snap, stack, suspend, resume, suspendthis, resumethis, sleep, "
                            "coredump, abort or segv");
}

static uint8_t take_comparison(struct slice *rest)
{
    static const struct {
        const char *text;
        uint8_t orders;
    } comparisons[] = {
        {"<=", ORDER_LESS | ORDER_EQUAL},
        {">=", ORDER_GREATER | ORDER_EQUAL},
        {"!=", ORDER_LESS | ORDER_GREATER},
        {"==", ORDER_EQUAL},
        {"=", ORDER_EQUAL},
        {"<", ORDER_LESS},
        {">", ORDER_GREATER},
    };
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        if (slice_take_prefix(rest, comparisons[i].text))
            return comparisons[i].orders;
    }
    return 0;
}

/* strtod would follow the host's locale. */
static bool parse_number(struct slice text, struct condition *condition)
{
    condition->is_negative = slice_take_prefix(&text, "-");
    bool has_point = slice_contains(text, ".");
    uint64_t fraction = 0;
    if (!slice_to_number(slice_take_until(&text, '.'), &condition->magnitude) ||
        (has_point && !slice_to_decimal(text, &fraction)))
        return false;
    condition->real = (double)fraction;
    for (size_t i = 0; i < text.size; i++)
        condition->real /= 10;
    condition->real += (double)condition->magnitude;
    if (condition->is_negative)
        condition->real = -condition->real;
    return true;
}

static bool parse_duration(struct slice text, struct condition *condition)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double scale = 1;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (slice_ends_with(text, units[i]) &&
            parse_number(slice_trim(slice_first(text, text.size - strlen(units[i]))), condition)) {
            condition->real *= scale;
            return true;
        }
        scale *= 1000;
    }
    return false;
}

static bool parse_condition(struct slice text, struct condition *condition,
                            struct complaint *complaint)
{
    struct slice rest = text;
    struct slice argument = slice_take_word(&rest);
    rest = slice_trim(rest);
    condition->orders = take_comparison(&rest);
    rest = slice_trim(rest);
    if (argument.size == 0 || !condition->orders || rest.size == 0)
        return complain(complaint, text,
                        "expected a comparison, as in if(rc<0) or if(duration>50ms)");
    condition->on_duration = slice_is(argument, "duration");
    if (condition->on_duration)
        return parse_duration(rest, condition) ||
               complain(complaint, rest, "a duration needs a unit: ns, us, ms or s, as in 50ms");
    condition->is_number = parse_number(rest, condition);
    if (rest.size >= 2 && rest.data[0] == '"' && slice_ends_with(rest, "\""))
        rest = (struct slice){rest.data + 1, rest.size - 2};
    if (!slice_copy(condition->argument, sizeof condition->argument, argument) ||
        !slice_copy(condition->text, sizeof condition->text, rest))
        return complain(complaint, text,
                        "a condition's name can be 47 bytes long, and its value 95");
    return true;
}

static bool parse_counts(const struct slice *fields, size_t count, struct trigger *trigger,
                         struct complaint *complaint)
{
    if (count > 2 && fields[2].size > 0 && !slice_to_decimal(fields[2], &trigger->delay))
        return complain(complaint, fields[2],
                        "the delay '{}' must be a number of hits to skip, 0 or more");
    if (count > 3) {
        struct slice digits = fields[3];
        bool for_ever = slice_take_prefix(&digits, "-");
        uint64_t match;
        if (!slice_to_decimal(digits, &match) || match > INT64_MAX)
            return complain(complaint, fields[3],
                            "expected the number of times to fire; leave it out to fire for ever");
        trigger->match = for_ever ? -1 : (int64_t)match;
    }
    return count <= 4 ||
           complain(complaint, fields[4],
                    "a clause ends with its match count or a condition such as if(rc<0)");
}

static bool parse_target(struct slice text, bool is_group, struct clause *clause,
                         struct complaint *complaint)
{
    char buffer[sizeof clause->trigger.target + SINK_RESERVE_LIMIT];
    struct sink target = sink_over(buffer, sizeof buffer);
    sink_text(&target, is_group ? "all{" : "");
    sink_put(&target, text);
    sink_text(&target, is_group ? "}" : "");
    if (text.size == 0 ||
        !slice_copy(clause->trigger.target, sizeof clause->trigger.target, sink_slice(&target)))
        return complain(
            complaint, text,
            "expected a tracepoint or a group of at most 120 bytes, as in tpnid{app.1,snap}");
    if (is_group)
        clause->selector = (struct selector){
            .text = text, .name = slice_of("all"), .kind = SELECT_GROUPS, .groups = text};
    else if (!selector_parse(text, &clause->selector, complaint))
        return false;
    return !clause->selector.reversed ||
           complain(complaint, text, "the range in '{}' runs backwards; put the lower id first");
}

/* Takes the last of `count` fields if it is a condition. */
static bool take_condition(const struct slice *fields, size_t *count, struct condition *condition,
                           struct complaint *complaint)
{
    struct slice last = fields[*count <= FIELD_LIMIT ? *count - 1 : 0];
    if (*count <= 2 || !slice_take_prefix(&last, "if") ||
        !(strip_brackets(&last, '(') || strip_brackets(&last, '{')))
        return true;
    --*count;
    return parse_condition(last, condition, complaint);
}

struct slice trigger_pattern(const struct trigger *trigger)
{
    const struct condition *condition = &trigger->condition;
    size_t size = condition->argument[0] ? 0 : strnlen(condition->text, sizeof condition->text);
    return (struct slice){condition->text, size};
}

struct trigger exit_trigger_of(const struct clause *clause)
{
    struct trigger trigger = clause->trigger;
    slice_copy(trigger.target, sizeof trigger.target, slice_of(FUNCTIONS_COMPONENT ".1-2"));
    trigger.action = clause->exit_action;
    return trigger;
}

/* PATTERN,ON_ENTRY,ON_EXIT,DELAY,MATCH, and maybe a condition on the duration. */
static bool parse_method(struct slice text, struct clause *clause, struct complaint *complaint)
{
    struct trigger *trigger = &clause->trigger;
    struct slice pattern = {0};
    pattern_next(&text, &pattern);
    clause->is_of_java = clause->negated || names_java_methods(pattern);
    if (clause->is_of_java)
        return true;
    struct slice fields[FIELD_LIMIT] = {0};
    size_t count = list_split(text, fields, FIELD_LIMIT);
    if (!take_condition(fields, &count, &trigger->condition, complaint) ||
        !parse_counts(fields, count, trigger, complaint))
        return false;
    bool has_entry_action = fields[0].size > 0;
    if (trigger->condition.orders && (has_entry_action || !trigger->condition.on_duration))
        return complain(complaint, clause->text,
                        "a function's condition is on its duration, and for the action on exit, "
                        "as in method{parse,,snap,if(duration>50ms)}");
    if (pattern.size == 0 ||
        !slice_copy(trigger->condition.text, sizeof trigger->condition.text, pattern))
        return complain(complaint, clause->text, "expected a pattern of 1 to 95 bytes first");
    if ((has_entry_action && !parse_action(fields[0], &trigger->action, complaint)) ||
        ((fields[1].size > 0 || !has_entry_action) &&
         !parse_action(fields[1], &clause->exit_action, complaint)))
        return false;
    clause->has_exit_action = has_entry_action && fields[1].size > 0;
    slice_copy(trigger->target, sizeof trigger->target, slice_of(FUNCTIONS_COMPONENT ".0"));
    if (!has_entry_action)
        *trigger = exit_trigger_of(clause);
    return selector_parse(slice_of(FUNCTIONS_COMPONENT), &clause->selector, complaint);
}

bool clause_parse(struct slice text, struct clause *clause, struct complaint *complaint)
{
    *clause = (struct clause){.text = text, .trigger.match = -1};
    clause->negated = slice_take_prefix(&text, "!");
    struct slice kind = slice_take_word(&text);
    bool is_method = slice_is(kind, "method");
    if ((!slice_is(kind, "tpnid") && !slice_is(kind, "group") && !is_method) ||
        !strip_brackets(&text, '{'))
        return complain(complaint, clause->text,
                        "expected tpnid{app.1,action} or group{name,action}, not '{}'");
    if (is_method)
        return parse_method(text, clause, complaint);
    struct slice fields[FIELD_LIMIT];
    size_t count = list_split(text, fields, FIELD_LIMIT);
    if (!parse_target(fields[0], slice_is(kind, "group"), clause, complaint))
        return false;
    if (clause->negated && count == 1)
        return true;
    return take_condition(fields, &count, &clause->trigger.condition, complaint) &&
           parse_action(fields[1], &clause->trigger.action, complaint) &&
           parse_counts(fields, count, &clause->trigger, complaint);
}

bool clause_next(struct list *clauses, struct clause *clause)
{
    for (struct slice text; list_next(clauses, &text);) {
        if (clause_parse(text, clause, NULL) && !clause->is_of_java)
            return true;
    }
    return false;
}

static void arm(const struct clause *clause, unsigned char *byte)
{
    *byte = (unsigned char)(clause->negated ? *byte & ~TDFT_TO_TRIGGER : *byte | TDFT_TO_TRIGGER);
}

static bool arm_other_ends(const struct clause *clause, const struct module_view *module, size_t id,
                           unsigned char *active)
{
    const struct tdft_definition *definitions = module->definitions;
    bool found = false;
    if (closes_span(&definitions[id])) {
        struct pairing pairing = find_entries(definitions, module->count, id);
        for (size_t i = 0; active && i < pairing.count; i++)
            arm(clause, &active[pairing.entries[i]]);
        return pairing.count > 0;
    }
    for (size_t exit = 0; exit < module->count; exit++) {
        if (!is_pair(definitions, module->count, id, exit))
            continue;
        found = true;
        if (active)
            arm(clause, &active[exit]);
    }
    return found;
}

bool clause_arms(const struct clause *clause, const struct module_view *module,
                 unsigned char *active)
{
    bool any = false;
    for (size_t id = 0; id < module->count; id++) {
        if (!selector_matches(&clause->selector, module, id))
            continue;
        any = true;
        arm(clause, &active[id]);
        if (clause->trigger.condition.on_duration)
            arm_other_ends(clause, module, id, active);
    }
    return any;
}

bool condition_finds_argument(const struct condition *condition,
                              const struct tdft_definition *definition)
{
    return !definition->format ||
           template_find_argument(slice_of(definition->format), slice_of(condition->argument)) >= 0;
}

bool clause_fits(const struct clause *clause, const struct module_view *module,
                 struct complaint *complaint)
{
    const struct condition *condition = &clause->trigger.condition;
    if (!selector_fits(&clause->selector, module, complaint))
        return false;
    if (!condition->orders || slice_is(clause->selector.name, "all"))
        return true;
    bool named = false;
    for (size_t id = 0; id < module->count; id++) {
        if (!selector_matches(&clause->selector, module, id))
            continue;
        named = true;
        if (condition->on_duration ? arm_other_ends(clause, module, id, NULL)
                                   : condition_finds_argument(condition, &module->definitions[id]))
            return true;
    }
    if (condition->on_duration)
        return !named ||
               complain(complaint, clause->selector.text,
                        "'{}' has no duration; name an Entry or an Exit that has a partner");
    return !named ||
           complain_with(complaint, clause->selector.text,
                         "'{}' has no argument '{?}'; use a name from its template, or a1, a2 ...",
                         slice_of(condition->argument));
}
