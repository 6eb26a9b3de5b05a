#include "input/file_input.h"

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

struct file_input {
    struct input base;
    struct open_files *files; /* null if it cannot be opened again */
    int fd;                   /* -1 while closed */
    dev_t device;
    ino_t inode;
};

static void close_descriptor(struct input *base)
{
    struct file_input *input = (struct file_input *)base;
    if (input && input->fd >= 0)
        close(input->fd);
    if (input)
        input->fd = -1;
}

static size_t share_of_descriptors(void)
{
    struct rlimit allowed;
    rlim_t share = getrlimit(RLIMIT_NOFILE, &allowed) == 0 ? allowed.rlim_cur / 4 + 1 : 1;
    return share < OPEN_FILE_LIMIT ? share : OPEN_FILE_LIMIT;
}

/* Closes the file that has been open longest, if all places are taken. */
static void take_place(struct file_input *input)
{
    struct open_files *files = input->files;
    files->limit = files->limit ? files->limit : share_of_descriptors();
    struct file_input **place = &files->inputs[files->next++ % files->limit];
    close_descriptor((struct input *)*place);
    *place = input;
}

static bool open_again(struct file_input *input)
{
    /* Whatever has the name now may be a pipe, which must not block us. */
    int fd = open(input->base.name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_dev != input->device ||
        status.st_ino != input->inode) {
        close(fd);
        errno = ESTALE;
        return false;
    }
    take_place(input);
    input->fd = fd;
    return true;
}

static ssize_t read_file(struct input *base, void *bytes, size_t size, uint64_t offset)
{
    struct file_input *input = (struct file_input *)base;
    return input->fd >= 0 || open_again(input) ? read_at(input->fd, bytes, size, offset) : -1;
}

static void release_file(struct input *base)
{
    struct file_input *input = (struct file_input *)base;
    for (size_t i = 0; input->files && input->fd >= 0 && i < input->files->limit; i++) {
        if (input->files->inputs[i] == input)
            input->files->inputs[i] = NULL;
    }
    close_descriptor(base);
}

uint64_t file_next_data(struct input *input, uint64_t offset)
{
    if (input->type->read != read_file)
        return offset;
    off_t found = lseek(((struct file_input *)input)->fd, (off_t)offset, SEEK_DATA);
    if (found < 0)
        return errno == ENXIO ? input->size : offset;
    return (uint64_t)found;
}

struct input *descriptor_input(const char *name, int fd)
{
    static const struct input_type type = {read_file, release_file};
    struct file_input *input = input_create(&type, sizeof *input, name);
    if (!input)
        return NULL;
    struct stat status;
    input->fd = fstat(fd, &status) == 0 ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (input->fd < 0) {
        input_close(&input->base);
        return NULL;
    }
    input->base.size = (uint64_t)status.st_size;
    input->device = status.st_dev;
    input->inode = status.st_ino;
    return &input->base;
}

struct input *file_input(struct open_files *files, const char *path, int fd)
{
    struct file_input *input = (struct file_input *)descriptor_input(path, fd);
    if (input) {
        input->files = files;
        take_place(input);
    }
    return (struct input *)input;
}
