#include "options/option.h"

#include "options/methods.h"

#include <tdftrace/generated.h>

static const struct {
    const char *name;
    enum option_key key;
} names[] = {
    {"minimal", OPTION_MINIMAL},
    {"maximal", OPTION_MAXIMAL},
    {"count", OPTION_COUNT},
    {"print", OPTION_PRINT},
    {"iprint", OPTION_IPRINT},
    {"platform", OPTION_PLATFORM},
    {"exception", OPTION_EXCEPTION},
    {"external", OPTION_EXTERNAL},
    {"none", OPTION_NONE},
    {"trigger", OPTION_TRIGGER},
    {"suspend", OPTION_SUSPEND},
    {"resume", OPTION_RESUME},
    {"suspendcount", OPTION_SUSPEND_COUNT},
    {"resumecount", OPTION_RESUME_COUNT},
    {"sleeptime", OPTION_SLEEP_TIME},
    {"fatalassert", OPTION_FATAL_ASSERT},
    {"nofatalassert", OPTION_NO_FATAL_ASSERT},
    {"what", OPTION_WHAT},
    {"help", OPTION_HELP},
    {"buffers", OPTION_BUFFERS},
    {"ring", OPTION_RING},
    {"output", OPTION_OUTPUT},
    {"exception.output", OPTION_EXCEPTION_OUTPUT},
    {"properties", OPTION_PROPERTIES},
    {"maxstringlength", OPTION_TEXT_LIMIT},
    {"crash", OPTION_CRASH},
    {"methods", OPTION_METHODS},
    {"stackdepth", OPTION_JVM_ONLY},
    {"stackcompressionlevel", OPTION_JVM_ONLY},
    {"format", OPTION_IGNORED},
    {"debug", OPTION_IGNORED},
    {"suffix", OPTION_IGNORED},
    {"libpath", OPTION_IGNORED},
    {"resettable", OPTION_IGNORED},
    {"initialization", OPTION_IGNORED},
    {"state.output", OPTION_IGNORED},
};

static enum option_key find_key(struct slice name)
{
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (slice_is(name, names[i].name))
            return names[i].key;
    }
    return OPTION_UNKNOWN;
}

struct option option_from_text(struct slice text)
{
    struct option option = {.text = slice_trim(text)};
    struct slice value = option.text;
    option.name = slice_trim(slice_take_until(&value, '='));
    option.value = slice_trim(value);
    option.key = find_key(option.name);
    strip_brackets(&option.value, '{');
    if (option.key == OPTION_METHODS && names_java_methods(option.value))
        option.key = OPTION_JVM_ONLY;
    return option;
}

/* Plain OMR separates options with colons. A colon in a file name has no option after it. */
static bool starts_colon_option(struct slice text)
{
    if (!slice_take_prefix(&text, ":"))
        return false;
    struct slice name = slice_take_word(&text);
    bool name_ends = text.size == 0 || text.data[0] == ':' || text.data[0] == ',';
    return slice_starts_with(text, "=") || (name_ends && find_key(name) != OPTION_UNKNOWN);
}

static bool ends_option(struct slice rest)
{
    size_t blank = slice_blank_size(rest);
    return rest.data[0] == ',' || rest.data[0] == '\n' || starts_colon_option(rest) ||
           (blank > 0 && slice_starts_with(slice_skip(rest, blank), "-Xtrace"));
}

bool option_next(struct slice *rest, struct option *option)
{
    do
        *rest = slice_trim_left(*rest);
    while (slice_take_prefix(rest, "-Xtrace:") || slice_take_prefix(rest, "-Xtrace") ||
           slice_take_prefix(rest, "\n"));
    if (rest->size == 0)
        return false;
    size_t size = 0;
    for (int depth = 0; size < rest->size; size++) {
        depth += (rest->data[size] == '{') - (rest->data[size] == '}');
        if (depth <= 0 && ends_option(slice_skip(*rest, size)))
            break;
    }
    *option = option_from_text(slice_first(*rest, size));
    *rest = slice_skip(*rest, size);
    if (!slice_take_prefix(rest, ","))
        slice_take_prefix(rest, ":");
    return true;
}

bool complain_unknown_option(struct complaint *complaint, const struct option *option,
                             const struct option *previous)
{
    if (option->text.size == 0)
        return complain(complaint, option->text, "empty option; remove the extra comma");
    struct suggestion suggestion = suggestion_for(option->name);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        suggestion_consider(&suggestion, slice_of(names[i].name));
    bool looks_like_item =
        option->name.size == option->text.size || slice_contains(option->name, "{");
    if (suggestion.best.size > 0 || !looks_like_item || previous->value.size == 0)
        return complain_unknown(complaint, "option", &suggestion, "the option 'help' lists them");
    char buffer[384];
    struct sink braced = sink_over(buffer, sizeof buffer);
    sink_put(&braced, previous->name);
    sink_text(&braced, "={");
    sink_put(&braced, previous->value);
    sink_char(&braced, ',');
    sink_put(&braced, option->text);
    sink_char(&braced, '}');
    return complain_with(complaint, option->text, "unknown option '{}'; a list needs braces: {?}",
                         sink_slice(&braced));
}

unsigned option_destination(enum option_key key)
{
    static const uint8_t bits[OPTION_UNKNOWN + 1] = {
        [OPTION_MINIMAL] = TDFT_TO_MINIMAL,     [OPTION_MAXIMAL] = TDFT_TO_MAXIMAL,
        [OPTION_COUNT] = TDFT_TO_COUNT,         [OPTION_PRINT] = TDFT_TO_PRINT,
        [OPTION_IPRINT] = TDFT_TO_PRINT,        [OPTION_PLATFORM] = TDFT_TO_PLATFORM,
        [OPTION_EXCEPTION] = TDFT_TO_EXCEPTION, [OPTION_EXTERNAL] = TDFT_TO_EXTERNAL,
        [OPTION_TRIGGER] = TDFT_TO_TRIGGER,     [OPTION_NONE] = 0xff,
    };
    return bits[key];
}
