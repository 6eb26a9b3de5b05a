#include "intake/formats.h"

#include "decoders/decoder.h"
#include "defs/dat.h"
#include "input/memory_input.h"
#include "intake/core_layout.h"
#include "intake/decompression.h"
#include "intake/members.h"
#include "jvm_files/hcd/dictionary.h"
#include "jvm_files/hcd/frames.h"
#include "jvm_files/javacore/reading.h"
#include "jvm_files/verbosegc/reading.h"

static const struct {
    const char *name;
    bool (*recognises)(const struct input *input, struct slice start);
    bool (*read)(struct model *model, struct input *input); /* for those that have no events */
} kinds[FILE_KIND_COUNT] = {
    [FILE_TRACE] = {.name = "trace"},
    [FILE_CORE_TRACE] = {.name = "core's trace"},
    [FILE_HCD_TRACE] = {.name = "Health Center trace", .recognises = is_hcd_frames},
    [FILE_JAVACORE] = {.name = "javacore", .recognises = is_javacore, .read = read_javacore},
    [FILE_GC_LOG] = {.name = "verbose GC log", .recognises = is_gc_log, .read = read_gc_log},
    [FILE_METHOD_NAMES] = {.name = "method list",
                           .recognises = is_method_dictionary,
                           .read = read_method_dictionary},
    [FILE_DEFINITIONS] = {.name = ".dat file"},
    [FILE_ARCHIVE] = {.name = "archive"},
    [FILE_COMPRESSED] = {.name = "compressed file"},
    [FILE_CORE] = {.name = "core file"},
    [FILE_HEAP_DUMP] = {.name = "heap dump"},
    [FILE_FORMATTED_TRACE] = {.name = "formatted trace"},
    [FILE_HOTSPOT_LOG] = {.name = "HotSpot log"},
    [FILE_FOREIGN_ARCHIVE] = {.name = "7z, rar or bzip2 file"},
    [FILE_EMPTY] = {.name = "empty file"},
    [FILE_OTHER] = {.name = "other file"},
};

const char *kind_name(enum file_kind kind)
{
    return kinds[kind].name;
}

static bool is_trace(struct slice start)
{
    char signature[SIGNATURE_SIZE] = {0};
    memcpy(signature, start.data, slice_first(start, sizeof signature).size);
    return is_trace_signature(signature);
}

/* A version alone would fit many files, so the first definition has to parse too. */
static bool is_dat(struct slice start)
{
    struct slice rest = start;
    for (int filled = 0; filled < 2 && rest.size > 0;)
        filled += slice_trim(slice_take_line(&rest)).size > 0;
    module_list modules = {0};
    dat_parse("", slice_between(start.data, rest.data), &modules, &(struct diagnostics){0});
    bool has_definition = modules.count > 0;
    module_list_free(&modules);
    return has_definition;
}

static bool is_from_hotspot(struct slice start)
{
    static const char *const signs[] = {"has been detected by the Java Runtime Environment",
                                        "memory for the Java Runtime Environment to continue",
                                        "Full thread dump OpenJDK", "Full thread dump Java HotSpot",
                                        "][info][gc"};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (slice_contains(start, signs[i]))
            return true;
    }
    return false;
}

/* Only so that a message can say what was sent instead. */
static enum file_kind kind_of_unreadable(struct slice start)
{
    if (is_core(start))
        return FILE_CORE;
    if (slice_starts_with(slice_skip(start, 2), "portable heap dump") ||
        slice_starts_with(start, "JAVA PROFILE "))
        return FILE_HEAP_DUMP;
    if (slice_starts_with(slice_trim_left(start), "Trace Summary"))
        return FILE_FORMATTED_TRACE;
    if (slice_starts_with(start, "7z\xbc\xaf") || slice_starts_with(start, "Rar!\x1a") ||
        (slice_starts_with(start, "BZh") && slice_starts_with(slice_skip(start, 4), "1AY&SY")))
        return FILE_FOREIGN_ARCHIVE;
    return is_from_hotspot(start) ? FILE_HOTSPOT_LOG : FILE_OTHER;
}

static enum file_kind kind_of_jvm_file(const char *name, struct slice start)
{
    struct log silent = {0};
    struct input *input = memory_input(name, start);
    if (!input)
        out_of_memory();
    input->log = &silent;
    enum file_kind kind = FILE_TRACE;
    while (kind < FILE_OTHER && !(kinds[kind].recognises && kinds[kind].recognises(input, start)))
        kind++;
    input_close(input);
    return kind;
}

enum file_kind kind_of_file(const char *name, struct slice start)
{
    if (start.size == 0)
        return FILE_EMPTY;
    if (is_compressed(start))
        return FILE_COMPRESSED;
    /* Before the text formats, since the start of an archive may show its first member. */
    if (is_archive(start))
        return FILE_ARCHIVE;
    if (is_trace(start))
        return FILE_TRACE;
    if (is_dat(start))
        return FILE_DEFINITIONS;
    enum file_kind kind = kind_of_jvm_file(name, start);
    return kind == FILE_OTHER ? kind_of_unreadable(start) : kind;
}

bool add_by_kind(struct trace *trace, enum file_kind kind, struct input *input)
{
    input->log = &trace->log;
    if (kinds[kind].read)
        return trace_keep_input(trace, input) && kinds[kind].read(&trace->model, input);
    return trace_add_input(trace, kind == FILE_HCD_TRACE ? join_hcd_frames(input) : input);
}
