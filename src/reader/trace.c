#include "reader/trace.h"

#include "decoders/openj9/trc.h"
#include "decoders/tdft/tdft.h"
#include "defs/catalog.h"
#include "reader/opening.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct decoder *const decoders[DECODER_COUNT] = {&tdft_decoder, &trc_decoder};

/* DECODER_COUNT if there is none. */
static size_t decoder_for(const char start[SIGNATURE_SIZE])
{
    size_t i = 0;
    while (i < DECODER_COUNT && !decoders[i]->recognises(start))
        i++;
    return i;
}

bool is_trace_signature(const char *start)
{
    return decoder_for(start) < DECODER_COUNT;
}

bool trace_add_definitions(struct trace *trace, const char *path)
{
    struct diagnostics diagnostics = {.stream = trace->log.stream, .hide_warnings = true};
    trace->model.has_given_definitions = true;
    return catalog_add(&trace->model.catalog, path, &diagnostics);
}

static const char *why_unknown(const struct input *input, const char start[SIGNATURE_SIZE])
{
    if (input->size == 0)
        return "the file is empty";
    if (memcmp(start, "\x1f\x8b", 2) == 0 || memcmp(start, "PK\3\4", 4) == 0)
        return "this is a compressed file, not a trace; unpack it first";
    return "not a trace: expected a .tdft file or an OpenJ9 .trc file";
}

static void add_place(void *context)
{
    struct trace *trace = context;
    VECTOR_EXTEND(trace->inputs, trace->inputs.count + 1);
}

bool trace_keep_input(struct trace *trace, struct input *input)
{
    if (!try_with_memory(add_place, trace)) {
        input_close(input);
        out_of_memory();
    }
    trace->inputs.items[trace->inputs.count - 1] = input;
    if (trace->inputs.count > INPUT_LIMIT) {
        log_say(&trace->log, input->name, "at most %d files can be read together", INPUT_LIMIT);
        return false;
    }
    input->log = &trace->log;
    input->index = model_add_file(&trace->model, input->name);
    return true;
}

bool trace_add_input(struct trace *trace, struct input *input)
{
    if (!trace_keep_input(trace, input))
        return false;
    trace->log.bytes_in_all += input->size;
    char start[SIGNATURE_SIZE] = {0};
    input_read(input, 0, start, sizeof start);
    size_t i = decoder_for(start);
    if (i == DECODER_COUNT) {
        log_say(&trace->log, input->name, "%s", why_unknown(input, start));
        return false;
    }
    if (!trace->decoder_states[i])
        trace->decoder_states[i] = decoders[i]->create(&trace->model);
    return decoders[i]->add(trace->decoder_states[i], input);
}

static bool add_opened(struct trace *trace, const char *name, struct input *input)
{
    if (!input && errno == ENOMEM)
        out_of_memory();
    if (!input)
        log_say(&trace->log, name, "%s", strerror(errno));
    return input && trace_add_input(trace, input);
}

bool trace_add_descriptor(struct trace *trace, const char *name, int fd)
{
    return add_opened(trace, name, open_input(NULL, name, fd, is_trace_signature));
}

bool trace_add_file(struct trace *trace, const char *path)
{
    if (strcmp(path, "-") == 0)
        return trace_add_descriptor(trace, path, STDIN_FILENO);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct input *input =
        fd >= 0 ? open_input(&trace->open_files, path, fd, is_trace_signature) : NULL;
    int error = errno;
    if (fd >= 0)
        close(fd);
    errno = error;
    return add_opened(trace, path, input);
}

void trace_finish(struct trace *trace)
{
    for (size_t i = 0; i < DECODER_COUNT; i++) {
        if (trace->decoder_states[i])
            decoders[i]->finish(trace->decoder_states[i]);
    }
}

void trace_note_source(struct trace *trace, const struct stat *file)
{
    *VECTOR_PUSH(trace->sources) = (struct source_file){file->st_dev, file->st_ino};
}

static bool is_same_file(const char *path, const struct stat *file)
{
    struct stat other;
    return stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

bool trace_has_source(const struct trace *trace, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return false;
    for (size_t i = 0; i < trace->sources.count; i++) {
        if (trace->sources.items[i].device == file.st_dev &&
            trace->sources.items[i].inode == file.st_ino)
            return true;
    }
    for (size_t i = 0; i < trace->inputs.count; i++) {
        if (is_same_file(trace->inputs.items[i]->name, &file))
            return true;
    }
    return false;
}

bool trace_reads_file(const struct trace *trace, const char *path)
{
    struct stat file;
    bool exists = stat(path, &file) == 0;
    for (size_t i = 0; exists && i < trace->model.catalog.count; i++) {
        if (is_same_file(trace->model.catalog.items[i]->path, &file))
            return true;
    }
    return trace_has_source(trace, path);
}

void trace_close(struct trace *trace)
{
    for (size_t i = 0; i < DECODER_COUNT; i++) {
        if (trace->decoder_states[i])
            decoders[i]->release(trace->decoder_states[i]);
    }
    model_free(&trace->model);
    for (size_t i = 0; i < trace->inputs.count; i++)
        input_close(trace->inputs.items[i]);
    free(trace->inputs.items);
    free(trace->sources.items);
    *trace = (struct trace){0};
}
