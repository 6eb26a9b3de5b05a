#include "intake/operands.h"

#include "intake/folders.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define WHAT_IS_READ "a .tdft or .trc file, a javacore, a verbose GC log or a .hcd"

/* Returns an errno, or 0. */
static int gather_path(struct gathering *gathering, const char *path, int flags)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | flags);
    int error = fd >= 0 && gather_file(gathering, path, true, fd) ? 0 : errno;
    if (fd >= 0)
        close(fd);
    if (error == ENOMEM)
        out_of_memory();
    return error;
}

static bool visit_file(void *context, const char *path, int error)
{
    struct gathering *gathering = context;
    if (!count_member(gathering, path))
        return false;
    /* It may have become a pipe since it was looked at. */
    error = error ? error : gather_path(gathering, path, O_NONBLOCK | O_NOCTTY);
    if (error && error != ENOENT)
        tell_loss(gathering, path, strerror(error));
    return true;
}

/* For "sent.zip/node1". Returns an errno, or 0. */
static int gather_selection(struct gathering *gathering, const char *operand)
{
    char *archive = duplicate(slice_of(operand));
    struct stat status;
    for (char *slash; stat(archive, &status) != 0 && (slash = strrchr(archive, '/'));)
        *slash = '\0';
    struct sink selection = sink_growing();
    sink_text(&selection, archive);
    put_member_path(&selection, slice_of(operand + strlen(archive)));
    gathering->selection = sink_string(&selection);
    int error = gather_path(gathering, archive, O_NONBLOCK);
    gathering->selection = NULL;
    sink_free(&selection);
    free(archive);
    return error || gathering->has_met_archive ? error : ENOTDIR;
}

static int by_name(const void *left, const void *right)
{
    const struct gathered_file *a = left;
    const struct gathered_file *b = right;
    int order = strcmp(a->input->name, b->input->name);
    return order ? order : COMPARE(a->order, b->order);
}

static bool has_evidence(const struct gathering *gathering)
{
    for (size_t i = 0; i < gathering->files.count; i++) {
        if (gathering->files.items[i].kind != FILE_DEFINITIONS)
            return true;
    }
    return false;
}

/* A shell's * also names the cores and heap dumps, which is no mistake. */
static enum operand_outcome refuse_file(struct gathering *gathering, const char *name)
{
    struct log *log = &gathering->trace->log;
    enum file_kind kind = FILE_CORE;
    while (kind < FILE_OTHER && gathering->passed_over.counts[kind] == 0)
        kind++;
    if (kind == FILE_EMPTY)
        log_say(log, name, "the file is empty");
    else if (kind == FILE_OTHER)
        log_say(log, name, "not a trace: expected " WHAT_IS_READ ", or a folder, zip or tar");
    else if (kind == FILE_FOREIGN_ARCHIVE)
        log_say(log, name, "a %s cannot be read; unpack it first", kind_name(kind));
    else if (kind != FILE_CORE) /* which has said why it has no trace */
        log_say(log, name, "passed over: it is a %s, and not " WHAT_IS_READ, kind_name(kind));
    return kind >= FILE_FOREIGN_ARCHIVE ? OPERAND_FAILED : OPERAND_HOLDS_FILES;
}

static void say_what_was_found(struct gathering *gathering, const char *name)
{
    struct sink found = sink_growing();
    put_tally(&found, &gathering->passed_over);
    log_say(&gathering->trace->log, name, "nothing to read: found %s, and not " WHAT_IS_READ,
            sink_size(&found) > 0 ? sink_string(&found) : "no files");
    sink_free(&found);
}

/* These may hold the cause, so a report without them must not seem to cover all that was sent. */
static void warn_of_unread_evidence(struct gathering *gathering, const char *name)
{
    struct file_tally unread = {0};
    for (enum file_kind kind = FILE_HOTSPOT_LOG; kind <= FILE_FOREIGN_ARCHIVE; kind++)
        unread.counts[kind] = gathering->passed_over.counts[kind];
    if (tally_total(&unread) == 0)
        return;
    struct sink list = sink_growing();
    put_tally(&list, &unread);
    log_say(&gathering->trace->log, name, "warning: not read: %s", sink_string(&list));
    sink_free(&list);
}

enum operand_outcome gather_operand(struct gathering *gathering, const char *operand)
{
    struct log *log = &gathering->trace->log;
    size_t losses = gathering->losses;
    gathering->operand = operand;
    gathering->files.count = 0;
    gathering->passed_over = (struct file_tally){0};
    gathering->has_met_archive = false;

    struct stat status = {0};
    bool is_standard_input = strcmp(operand, "-") == 0;
    bool is_selection = !is_standard_input && stat(operand, &status) != 0 && errno == ENOTDIR;
    int error = 0;
    if (is_standard_input)
        error = gather_file(gathering, operand, false, STDIN_FILENO) ? 0 : errno;
    else if (is_selection)
        error = gather_selection(gathering, operand);
    else if (S_ISDIR(status.st_mode))
        visit_files(operand, visit_file, gathering);
    else
        error = gather_path(gathering, operand, 0);
    VECTOR_SORT(gathering->files, by_name);
    if (error) {
        log_say(log, operand, "%s", strerror(error));
        return OPERAND_FAILED;
    }

    if (S_ISREG(status.st_mode))
        trace_note_source(gathering->trace, &status);

    bool is_explained = gathering->losses > losses;
    bool has_passed_over = tally_total(&gathering->passed_over) > 0;
    if (!gathering->has_met_archive && !S_ISDIR(status.st_mode))
        return has_passed_over ? refuse_file(gathering, operand) : OPERAND_IS_FILE;
    if (is_selection && !has_evidence(gathering) && !has_passed_over && !is_explained) {
        log_say(log, operand, "the archive has no such trace or folder; 'info' lists what it has");
        return OPERAND_FAILED;
    }
    if (!is_explained && (is_selection ? !has_evidence(gathering) : gathering->files.count == 0))
        say_what_was_found(gathering, operand);
    else
        warn_of_unread_evidence(gathering, operand);
    return OPERAND_HOLDS_FILES;
}
