#include "reader/source.h"

#include "base/escape.h"
#include "base/io.h"
#include "defs/catalog.h"
#include "layout/folder.h"
#include "reader/native/native.h"
#include "reader/openj9/trc.h"
#include "reader/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

void trace_say(struct trace *trace, const char *path, const char *format, ...)
{
    if (!trace->messages)
        return;
    progress_erase(trace);
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    struct sink line = sink_growing();
    escape_for_terminal(&line, slice_of(path));
    sink_text(&line, ": ");
    escape_for_terminal(&line, slice_of(message));
    fprintf(trace->messages, "tdftrace: %s\n", sink_string(&line));
    sink_free(&line);
}

void trace_damage(struct trace *trace, const struct input *input, uint64_t offset, const char *what)
{
    if (trace->damage_count == DAMAGE_REPORT_LIMIT)
        return;
    /* A second pass meets the same damage. */
    for (size_t i = 0; i < trace->damage_count; i++) {
        if (trace->damage[i].input == input && trace->damage[i].offset == offset)
            return;
    }
    trace->damage[trace->damage_count++] = (struct damage){input, offset};
    trace_say(trace, input->path, "damaged at offset %ju: %s%s", (uintmax_t)offset, what,
              trace->damage_count == DAMAGE_REPORT_LIMIT ? " (further damage is not listed)" : "");
}

size_t input_read(struct trace *trace, const struct input *input, uint64_t offset, void *bytes,
                  size_t size)
{
    ssize_t got = offset < input->size ? read_at(input->fd, bytes, size, offset) : 0;
    if (got < 0) {
        trace_damage(trace, input, offset, strerror(errno));
        return 0;
    }
    trace->bytes_read += (uint64_t)got;
    progress_update(trace);
    return (size_t)got;
}

bool trace_add_definitions(struct trace *trace, const char *path)
{
    struct diagnostics diagnostics = {.stream = trace->messages, .hide_warnings = true};
    trace->has_given_definitions = true;
    return catalog_add(&trace->catalog, path, &diagnostics);
}

/* The merge needs to seek, so what comes through a pipe is stored first. */
static bool spool(struct input *input)
{
    FILE *copy = tmpfile();
    if (!copy)
        return false;
    char block[16384];
    ssize_t size;
    while ((size = read(input->fd, block, sizeof block)) > 0 &&
           write_all(fileno(copy), block, (size_t)size)) {
        bool is_first = input->size == 0;
        input->size += (uint64_t)size;
        if (is_first && size >= 4 && memcmp(block, SEGMENT_MAGIC, 4) != 0 &&
            !trc_is_recognised(block)) {
            size = 0;
            break;
        }
    }
    bool done = size == 0 && dup3(fileno(copy), input->fd, O_CLOEXEC) >= 0;
    int error = errno;
    fclose(copy);
    errno = error;
    return done;
}

static bool share_a_folder(const char *a, const char *b)
{
    return slice_equals(slice_between(a, basename(a)), slice_between(b, basename(b)));
}

bool trace_add_descriptor(struct trace *trace, const char *path, int fd)
{
    struct input *input = arena_allocate(&trace->arena, sizeof *input);
    size_t count = trace->inputs.count;
    *input = (struct input){
        .path = arena_copy(&trace->arena, slice_of(path)),
        .fd = fd,
        .is_first_in_folder =
            count == 0 || !share_a_folder(path, trace->inputs.items[count - 1]->path),
    };
    *VECTOR_PUSH(trace->inputs) = input;
    if (count == INPUT_LIMIT) {
        trace_say(trace, path, "at most %d files can be read together", INPUT_LIMIT);
        return false;
    }
    struct stat status;
    if (fstat(fd, &status) != 0 || (!S_ISREG(status.st_mode) && !spool(input))) {
        trace_say(trace, path, "%s", strerror(errno));
        return false;
    }
    if (S_ISREG(status.st_mode))
        input->size = (uint64_t)status.st_size;

    char start[sizeof SEGMENT_MAGIC - 1] = {0};
    input_read(trace, input, 0, start, sizeof start);
    if (memcmp(start, SEGMENT_MAGIC, sizeof start) == 0)
        return native_add(trace, input);
    if (trc_is_recognised(start))
        return trc_add(trace, input);
    if (input->size == 0)
        trace_say(trace, path, "the file is empty");
    else if (memcmp(start, "\x1f\x8b", 2) == 0 || memcmp(start, "PK\3\4", 4) == 0)
        trace_say(trace, path, "this is a compressed file, not a trace; unpack it first");
    else
        trace_say(trace, path, "not a trace: expected a .tdft file or an OpenJ9 .trc file");
    return false;
}

bool trace_add_file(struct trace *trace, const char *path)
{
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0)
        return trace_add_descriptor(trace, path, fd);
    trace_say(trace, path, "%s", strerror(errno));
    return false;
}

void trace_finish(struct trace *trace)
{
    native_finish(trace);
    trc_finish(trace);
    trace->bytes_read = 0;
}

static bool is_listed(const char *const *names, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(names[i], name) == 0)
            return true;
    }
    return false;
}

static void warn_about(struct trace *trace, const struct component *component)
{
    const char *path = component->process->path;
    const char *advice = "name them with --defs; a JVM keeps J9TraceFormat.dat and "
                         "OMRTraceFormat.dat in its lib or jre/lib folder";
    const struct module *module = component->module;
    if (!module || (component->lacks_definitions && component->stored.count > 0))
        trace_say(trace, path, "warning: no definitions for component %s; %s", component->name,
                  advice);
    else
        trace_say(
            trace, path,
            "warning: some events of %s %s %s; the definitions probably come from another build",
            component->name,
            component->has_misfits ? "do not fit their templates in" : "are not in", module->path);
}

bool trace_reads_file(const struct trace *trace, const char *path)
{
    struct stat target;
    for (size_t i = 0; stat(path, &target) == 0 && i < trace->inputs.count; i++) {
        struct stat input;
        if (stat(trace->inputs.items[i]->path, &input) == 0 && input.st_dev == target.st_dev &&
            input.st_ino == target.st_ino)
            return true;
    }
    return false;
}

size_t trace_warn_about_definitions(struct trace *trace)
{
    enum {
        WARNING_LIMIT = 100
    };
    const char *warned[WARNING_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < trace->processes.count; i++) {
        const struct process *process = trace->processes.items[i];
        for (size_t j = 0; j < process->components.count && count < WARNING_LIMIT; j++) {
            const struct component *component = process->components.items[j];
            if ((component->lacks_definitions || component->has_misfits) &&
                !is_listed(warned, count, component->name)) {
                warned[count++] = component->name;
                warn_about(trace, component);
            }
        }
    }
    return count;
}

bool trace_has_overwritten_events(const struct trace *trace)
{
    for (size_t i = 0; i < trace->processes.count; i++) {
        if (trace->processes.items[i]->has_overwritten_events)
            return true;
    }
    return false;
}

void trace_close(struct trace *trace)
{
    native_release(trace);
    trc_release(trace);
    for (size_t i = 0; i < trace->inputs.count; i++)
        close(trace->inputs.items[i]->fd);
    for (size_t i = 0; i < trace->processes.count; i++)
        process_release(trace->processes.items[i]);
    HASH_CLEAR(hh, trace->names);
    module_list_free(&trace->catalog);
    free(trace->inputs.items);
    free(trace->processes.items);
    free(trace->threads.items);
    free(trace->tracks.items);
    arena_free(&trace->arena);
    *trace = (struct trace){0};
}
