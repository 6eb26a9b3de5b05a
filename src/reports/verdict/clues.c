#include "reports/verdict/clues.h"

#include "analysis/tracepoint_ids.h"

static const struct watch watches[] = {
    {"j9dmp", DUMP_BEGINS, ROLE_DUMP_BEGINS, "s"},
    {"j9dmp", DUMP_ENDS, ROLE_DUMP_ENDS, "s"},

    {"j9dmp", DUMP_SIGNAL_RECEIVED, ROLE_SIGNAL_RECEIVED, "sns"},
    {"omrport", 463, ROLE_SIGNAL_PASSED_ON, "nn"},
    {"j9jit", 12, ROLE_COMPILER_CRASH, "s"},
    {"omrport", 426, ROLE_GUARD_ENTERED, ""},
    {"omrport", 431, ROLE_GUARD_LEFT, ""},
    {"j9vm", 543, ROLE_THREAD_ATTACHED, ""},

    {"j9mm", 82, ROLE_EXCESSIVE_GC, ""},
    {"j9mm", 83, ROLE_FAILURE_FORCED, ""},
    {"j9mm", 84, ROLE_FAILURE_FORCED, ""},
    {"j9mm", 95, ROLE_ARRAY_TOO_BIG, "n"},
    {"j9mm", 96, ROLE_ARRAY_TOO_BIG, "n"},
    {"j9mm", 97, ROLE_ARRAY_TOO_BIG, "n"},
    {"j9mm", 98, ROLE_ARRAY_TOO_BIG, "n"},
    {"j9mm", 99, ROLE_ARRAY_TOO_BIG, "n"},
    {"j9mm", 100, ROLE_ALLOCATION_FAILED, "nns"},
    {"j9mm", 101, ROLE_ALLOCATION_FAILED, "nns"},
    {"j9mm", 126, ROLE_FRAME, "nsss"},

    {"j9vm", 327, ROLE_NO_THREAD, "ns"},
    {"j9vm", 328, ROLE_NO_THREAD, "nsn"},
    {"omrport", 369, ROLE_NO_LOW_MEMORY, "sn"},
    {"omrport", 368, ROLE_NO_MEMORY, "sn"},
    {"j9vm", 94, ROLE_NO_ROOM_FOR_CLASS, "n"},
    {"sunvmi", 72, ROLE_SYSTEM_GC_ENDS, ""},

    {"j9vm", 294, ROLE_EXCEPTION, "n"},
    {"j9vm", 302, ROLE_EXCEPTION_WITH_TEXT, "ns"},
    {"j9vm", 11, ROLE_EXCEPTION_BUILT, ""},
    {"j9vm", 682, ROLE_STACK_WALK, "nn"},
    {"j9vm", 6, ROLE_UNCAUGHT, ""},

    {"j9vm", 319, ROLE_CLASS_LOOKED_UP, "nnsn"},
    {"j9jvmti", 575, ROLE_AGENT_NOT_OPENED, "ss"},
    {"j9jvmti", 533, ROLE_AGENT_NOT_OPENED, "s"},
    {"j9jvmti", 574, ROLE_AGENT_NOT_FOUND, "ns"},
    {"j9jvmti", 577, ROLE_AGENT_REFUSED, "ssn"},
    {"j9jvmti", 523, ROLE_AGENT_RESULT, "n"},
    {"j9shr", 1672, ROLE_CACHE_FOLDER, "s"},
    {"j9shr", 1676, ROLE_CACHE_FOLDER_FAILED, ""},
    {"j9shr", 1691, ROLE_CACHE_ERROR, "nnns"},
    {"j9shr", 12, ROLE_CACHE_FAILED, ""},
    {"j9shr", 15, ROLE_CACHE_FAILED, ""},
    {"j9shr", 16, ROLE_CACHE_FAILED, ""},
    {"j9shr", 17, ROLE_CACHE_FAILED, ""},
    {"j9shr", 18, ROLE_CACHE_FAILED, ""},
    {"j9shr", 2304, ROLE_CACHE_FAILED, ""},
    {"j9shr", 2305, ROLE_CACHE_FAILED, ""},
    {"j9shr", 2306, ROLE_CACHE_FAILED, ""},
    {"j9shr", 2307, ROLE_CACHE_FAILED, ""},
    {"j9shr", 2308, ROLE_CACHE_FAILED, ""},
    {"j9shr", 2309, ROLE_CACHE_FAILED, ""},
    {"j9shr", 11, ROLE_CACHE_NO_OBSTACLE, ""},
    {"j9shr", 2271, ROLE_CACHE_NO_OBSTACLE, ""},
    {"j9shr", 2272, ROLE_CACHE_NO_OBSTACLE, ""},
    {"sunvmi", 103, ROLE_EXIT, "n"},
    {"j9vm", 37, ROLE_WINDING_UP, ""},
    {"j9vm", 40, ROLE_WINDING_UP, ""},
    {"dg", 262, ROLE_THREAD_ENDED, ""},
    {"j9trc", 6, ROLE_THREAD_ENDED, ""},
    {"omrport", 256, ROLE_FILE_NOT_OPENED, ""},
    {0},
};

const struct watch *clue_watch_of(const struct tracepoint *tracepoint)
{
    const struct watch *watch = find_watch(watches, tracepoint);
    return watch && watch_fits(watch, tracepoint) ? watch : NULL;
}

bool clue_has_arguments(const struct clue *clue)
{
    struct arguments arguments;
    return is_there(clue) && event_decode(&clue->kept.event, &arguments);
}

int64_t clue_number(const struct clue *clue, size_t argument)
{
    struct arguments arguments;
    if (!is_there(clue) || !event_decode(&clue->kept.event, &arguments) ||
        argument >= arguments.count)
        return 0;
    return (int64_t)arguments.values[argument].bits;
}

struct slice clue_text(const struct clue *clue, size_t argument)
{
    struct arguments arguments;
    if (!is_there(clue) || !event_decode(&clue->kept.event, &arguments) ||
        argument >= arguments.count || !arguments.values[argument].text.data)
        return slice_of("");
    return arguments.values[argument].text;
}

static bool take_counted_string(struct slice *rest, struct slice *text)
{
    size_t size = rest->size >= 2 ? load16((const uint8_t *)rest->data, false) : 0;
    if (size == 0 || size > rest->size - 2)
        return false;
    *text = slice_first(slice_skip(*rest, 2), size);
    *rest = slice_skip(*rest, 2 + size);
    return true;
}

static bool take_string(const struct event *event, struct slice *rest, struct slice *text)
{
    if (!event_process(event)->encoding.omr)
        return take_counted_string(rest, text);
    const char *end = rest->size > 0 ? memchr(rest->data, '\0', rest->size) : NULL;
    if (!end)
        return false;
    *text = slice_between(rest->data, end);
    *rest = slice_skip(*rest, text->size + 1);
    return text->size > 0;
}

static bool is_source_file(struct slice path)
{
    static const char *const endings[] = {".c", ".cpp", ".h", ".hpp", ".cc", ".inc"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (slice_ends_with(path, endings[i]))
            return true;
    }
    return false;
}

bool read_assertion(const struct event *event, struct assertion *assertion)
{
    const uint32_t longest_file = 1000000;
    struct slice rest = event->payload;
    if (!take_string(event, &rest, &assertion->file) || rest.size < sizeof assertion->line)
        return false;
    assertion->line = load32(rest.data, event_process(event)->encoding.big_endian);
    rest = slice_skip(rest, sizeof assertion->line);
    return take_string(event, &rest, &assertion->condition) && rest.size == 0 &&
           assertion->line > 0 && assertion->line < longest_file && is_source_file(assertion->file);
}
