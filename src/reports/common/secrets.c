#include "reports/common/secrets.h"

#include "analysis/dump_names.h"
#include "analysis/tracepoint_ids.h"

#include <ctype.h>

/* Each of these gives the size of the text up to a possible secret, which is all if it has none. */

static size_t size_through(struct slice text, size_t from, const char *part)
{
    const char *found = memmem(text.data + from, text.size - from, part, strlen(part));
    return found ? (size_t)(found - text.data) + strlen(part) : text.size;
}

static size_t size_before_option_value(struct slice text)
{
    static const char *const starts[] = {"-D", "-agent", "-javaagent", "exec="};
    for (size_t at = 0; at < text.size; at++) {
        if (at > 0 && isalnum((unsigned char)text.data[at - 1]))
            continue;
        for (size_t i = 0; i < COUNT_OF(starts); i++) {
            if (slice_starts_with(slice_skip(text, at), starts[i]))
                return size_through(text, at, "=");
        }
    }
    return text.size;
}

/* In place of a file's name, a tool dump has its command. */
static size_t size_before_arguments_of_tool(struct slice text, const struct arguments *arguments)
{
    if (arguments->fit != FIT_WHOLE || arguments->count != 1 || !arguments->values[0].text.data)
        return text.size;
    struct slice label = arguments->values[0].text;
    char *copy = duplicate(label);
    bool is_file = stamp_in(copy).date != 0 && !strstr(copy, " -");
    free(copy);
    struct slice program = slice_take_until(&label, ' ');
    const char *found = memmem(text.data, text.size, program.data, program.size);
    if (is_file || label.size == 0 || !found)
        return text.size;
    size_t size = (size_t)(found - text.data) + program.size + 1;
    return size < text.size ? size : text.size;
}

static size_t size_before_secret(struct slice text, const struct tracepoint *tracepoint,
                                 const struct arguments *arguments)
{
    if (arguments->fit == FIT_UNDEFINED || arguments->fit == FIT_MISFIT)
        text.size = size_through(text, 0, " bytes: ");
    if (begins_or_ends_dump(tracepoint))
        text.size = size_before_arguments_of_tool(text, arguments);
    /* Those of an agent that is attached later. */
    if (is_of_component(tracepoint, "j9jcl") || is_of_component(tracepoint, "j9jvmti"))
        text.size = size_through(text, 0, "options");
    return size_before_option_value(text);
}

bool put_discreet_message(struct sink *out, const struct event *event)
{
    struct arguments arguments;
    event_decode(event, &arguments);
    put_message(out, event, &arguments);
    if (!event->tracepoint || !process_is_jvm(event_process(event)))
        return false;
    size_t size = size_before_secret(sink_slice(out), event->tracepoint, &arguments);
    if (size == sink_size(out))
        return false;
    sink_rewind(out, size);
    sink_text(out,
              arguments.fit == FIT_UNDEFINED && sink_slice(out).data[0] == '[' ? "...]" : "...");
    return true;
}
