#include "base/file.h"

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct reading {
    FILE *file;
    size_t limit;
    struct sink *content;
};

static void read_up_to_limit(void *context)
{
    const struct reading *reading = context;
    char block[16384];
    for (size_t got; sink_size(reading->content) <= reading->limit &&
                     (got = fread(block, 1, sizeof block, reading->file)) > 0;)
        sink_bytes(reading->content, block, got);
}

bool file_read(const char *path, size_t limit, struct sink *content)
{
    FILE *file = fopen(path, "rbe");
    if (!file && errno == ENOMEM)
        out_of_memory();
    if (!file)
        return false;
    bool had_memory = try_with_memory(read_up_to_limit, &(struct reading){file, limit, content});
    int error = ferror(file) ? errno : 0;
    if (sink_size(content) > limit)
        error = EFBIG;
    fclose(file);
    if (!had_memory)
        out_of_memory();
    errno = error;
    return error == 0;
}

/* Running out of memory ends the process from wherever it is. */
static struct new_file *unfinished;

static void remove_unfinished(void)
{
    for (const struct new_file *file = unfinished; file; file = file->older)
        unlink(file->temporary_path);
}

static void add_to_unfinished(struct new_file *file)
{
    static bool is_registered;
    is_registered = is_registered || atexit(remove_unfinished) == 0;
    file->older = unfinished;
    unfinished = file;
}

static void release_names(struct new_file *file)
{
    struct new_file **link = &unfinished;
    while (*link && *link != file)
        link = &(*link)->older;
    if (*link)
        *link = file->older;
    free(file->path);
    free(file->temporary_path);
    *file = (struct new_file){.fd = -1};
}

bool new_file_open(struct new_file *file, const char *path)
{
    *file = (struct new_file){.fd = -1};
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) {
        file->fd = open(path, O_WRONLY | O_CLOEXEC);
        return file->fd >= 0;
    }
    /* Renaming onto a symbolic link would replace the link and not its target. */
    file->path = exists ? realpath(path, NULL) : strdup(path);
    if (!file->path)
        return false;
    struct sink name = sink_growing();
    sink_printf(&name, "%s.XXXXXX", file->path);
    sink_string(&name);
    file->temporary_path = name.begin;
    file->fd = mkostemp(file->temporary_path, O_CLOEXEC);
    if (file->fd < 0) {
        release_names(file);
        return false;
    }
    add_to_unfinished(file);
    mode_t mask = umask(0);
    umask(mask);
    fchmod(file->fd, exists ? existing.st_mode & 0777 : 0666 & ~mask);
    return true;
}

bool new_file_commit(struct new_file *file)
{
    bool done = close(file->fd) == 0;
    file->fd = -1;
    if (done && file->temporary_path)
        done = rename(file->temporary_path, file->path) == 0;
    if (done)
        release_names(file);
    else
        new_file_discard(file);
    return done;
}

void new_file_discard(struct new_file *file)
{
    int error = errno;
    if (file->fd >= 0)
        close(file->fd);
    if (file->temporary_path)
        unlink(file->temporary_path);
    release_names(file);
    errno = error;
}

bool file_replace(const char *path, struct slice content)
{
    struct new_file file;
    if (!new_file_open(&file, path))
        return false;
    if (write_all(file.fd, content.data, content.size))
        return new_file_commit(&file);
    new_file_discard(&file);
    return false;
}

bool make_folders(const char *path)
{
    struct sink prefix = sink_growing();
    bool done = true;
    for (struct slice rest = slice_of(path); done && rest.size > 0;) {
        sink_put(&prefix, slice_take_until(&rest, '/'));
        sink_char(&prefix, '/');
        done = mkdir(sink_string(&prefix), 0777) == 0 || errno == EEXIST;
    }
    sink_free(&prefix);
    return done;
}

size_t shared_folders(const char *a, const char *b)
{
    size_t count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}
