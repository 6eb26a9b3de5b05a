/*
 * The program may close any descriptor and reuse its number. So only the drain thread, which has
 * a table of its own, keeps one. Anyone else opens the file for one write.
 */
#include "runtime/streaming/output_file.h"

#include "base/calendar.h"
#include "base/io.h"
#include "layout/records.h"
#include "runtime/basics/guard.h"
#include "runtime/files/create_file.h"
#include "runtime/files/file_names.h"
#include "runtime/files/kept_locks.h"
#include "runtime/files/size_limit.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static struct sink name_generation(struct output_file *file, uint32_t generation, bool with_pid)
{
    struct sink path = sink_over(file->path, sizeof file->path);
    sink_text(&path, file->pattern);
    if (file->option->generations)
        file->path[file->mark] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[generation];
    if (with_pid)
        add_to_file_name(&path, "", file->header.pid);
    sink_string(&path);
    return path;
}

static int reopen(const char *path, uint64_t inode)
{
    int fd = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && status.st_ino == inode))
        return fd;
    close(fd);
    errno = ENOENT;
    return -1;
}

static int borrow_descriptor(struct output_file *file)
{
    if (this_thread.has_own_descriptors && file->kept_fd >= 0)
        return file->kept_fd;
    return reopen(file->path, file->generations[file->generation].inode);
}

static bool return_descriptor(struct output_file *file, int fd, bool result)
{
    int error = errno;
    if (this_thread.has_own_descriptors)
        file->kept_fd = fd;
    else if (fd >= 0)
        close(fd);
    errno = error;
    return result;
}

static bool write_at(int fd, struct slice bytes, uint64_t offset)
{
    errno = EFBIG;
    return offset + bytes.size <= file_size_limit() &&
           write_all_at(fd, bytes.data, bytes.size, offset);
}

static bool write_header(struct output_file *file, int fd)
{
    file->header.end_ns = clock_ns(CLOCK_REALTIME);
    if (!write_at(fd, BYTES_OF(file->header), file->segment_offset))
        return false;
    file->written.exists = true;
    file->written.generation = file->generation;
    file->written.offset = file->segment_offset;
    file->written.flags = file->header.flags;
    return true;
}

static bool write_flags(struct output_file *file, uint64_t segment_offset, uint16_t flags)
{
    int fd = borrow_descriptor(file);
    uint64_t offset = segment_offset + offsetof(struct segment_header, flags);
    return return_descriptor(file, fd, fd >= 0 && write_at(fd, BYTES_OF(flags), offset));
}

/* A mapping that is never touched keeps the lock, which tells others that the file is in use. */
static bool create_generation(struct output_file *file)
{
    struct sink path = name_generation(file, file->generation, file->adds_pid);
    size_t wanted_size = sink_size(&path);
    int fd = create_file(&path, KEEP_CRASHED_TRACES, file->header.run_token);
    struct stat status;
    if (fd < 0)
        return false;
    void *page = mmap(NULL, 1, PROT_NONE, MAP_SHARED, fd, 0);
    if (page != MAP_FAILED)
        madvise(page, 1, MADV_DONTFORK);
    drop_kept_lock(file->generations[file->generation].inode);
    keep_lock(fd, sink_string(&path));
    file->adds_pid |= sink_size(&path) != wanted_size;
    file->generations[file->generation].inode = fstat(fd, &status) == 0 ? status.st_ino : 0;
    file->generations[file->generation].has_pid = file->adds_pid;
    close(fd);
    return true;
}

static bool start_segment(struct output_file *file, uint64_t offset, bool keeps_rest)
{
    bool has_halves = file->option->size && !file->option->generations;
    file->segment_offset = offset;
    file->header.length = sizeof file->header;
    file->header.next = has_halves && offset == 0 ? file->segment_limit : 0;
    int fd = borrow_descriptor(file);
    errno = fd >= 0 ? EFBIG : errno;
    return return_descriptor(file, fd,
                             fd >= 0 && offset < file_size_limit() &&
                                 (keeps_rest || ftruncate(fd, (off_t)offset) == 0) &&
                                 write_header(file, fd));
}

bool output_file_create(struct output_file *file, const struct file_option *option,
                        const struct segment_header *identity)
{
    bool is_child = file->option != NULL;
    file->written.exists = false;
    if (!is_child) {
        struct sink pattern = sink_over(file->pattern, sizeof file->pattern);
        expand_file_pattern(&pattern, option->pattern, identity->pid, identity->start_ns);
        size_t given_size = sink_size(&pattern);
        file->mark = strcspn(sink_string(&pattern), "#");
        make_absolute(&pattern);
        file->mark += sink_size(&pattern) - given_size;
        sink_string(&pattern);
        errno = ENAMETOOLONG;
        if (pattern.cut)
            return false;
    }
    memset(file->generations, 0, sizeof file->generations);
    file->option = option;
    file->generation = 0;
    file->adds_pid = is_child;
    file->kept_fd = -1;
    file->header = *identity;
    file->header.kind = SEGMENT_STREAM;
    file->segment_limit = option->size ? option->size / (option->generations ? 1 : 2) : UINT64_MAX;
    return create_generation(file) && start_segment(file, 0, false);
}

bool output_file_append(struct output_file *file, struct slice bytes)
{
    int fd = borrow_descriptor(file);
    bool done = fd >= 0 && write_at(fd, bytes, file->segment_offset + file->header.length);
    if (done)
        file->header.length += bytes.size;
    return return_descriptor(file, fd, done && write_header(file, fd));
}

/* The first half says that it is followed only while the second exists. */
static bool start_other_half(struct output_file *file)
{
    if (file->segment_offset > 0) {
        file->header.flags |= SEGMENT_IS_FOLLOWED;
        return start_segment(file, 0, true);
    }
    return start_segment(file, file->segment_limit, false) &&
           write_flags(file, 0, file->header.flags | SEGMENT_IS_CONTINUED | SEGMENT_IS_FOLLOWED);
}

static void turn_to_generation(struct output_file *file, uint32_t generation)
{
    if (this_thread.has_own_descriptors && file->kept_fd >= 0)
        close(file->kept_fd);
    file->kept_fd = -1;
    file->generation = generation;
    name_generation(file, generation, file->generations[generation].has_pid);
}

/* One that has no header would keep readers from opening the others with it. */
static void abandon_generation(struct output_file *file)
{
    int error = errno;
    struct stat status;
    if (stat(file->path, &status) == 0 && status.st_size < (off_t)sizeof file->header)
        remove_own_file(file->path, file->generations[file->generation].inode);
    turn_to_generation(file, file->generation);
    errno = error;
}

bool output_file_rotate(struct output_file *file)
{
    file->header.flags &= (uint16_t)~SEGMENT_IS_FOLLOWED;
    /* Each segment is told how the process ended, so its ending cannot say that it is the last. */
    file->header.flags |= SEGMENT_IS_CONTINUED;
    if (!output_file_append(file, slice_of("")) && !file->option->generations)
        return false;
    file->header.flags &= (uint16_t)~SEGMENT_IS_CONTINUED;
    if (!file->option->generations)
        return start_other_half(file);
    turn_to_generation(file, (file->generation + 1) % file->option->generations);
    /* Someone may have taken a finished generation away. */
    if (file->generations[file->generation].inode && start_segment(file, 0, false))
        return true;
    abandon_generation(file);
    if (create_generation(file) && start_segment(file, 0, false))
        return true;
    abandon_generation(file);
    return false;
}

bool output_file_flag_cut(struct output_file *file)
{
    if (!file->written.exists)
        return true;
    if (file->generation != file->written.generation)
        turn_to_generation(file, file->written.generation);
    return write_flags(file, file->written.offset, file->written.flags | SEGMENT_WAS_CUT);
}

void output_file_stamp(struct output_file *file, enum ending ending, uint32_t signal)
{
    file->header.ending = ending;
    file->header.signal = signal;
    output_file_append(file, slice_of(""));
    char current[sizeof file->path];
    memcpy(current, file->path, sizeof current);
    for (uint32_t i = 0; i < GENERATION_LIMIT && file->generations[i].inode; i++) {
        name_generation(file, i, file->generations[i].has_pid);
        int fd = reopen(file->path, file->generations[i].inode);
        if (fd < 0)
            continue;
        const uint32_t stamp[] = {ending, signal};
        write_at(fd, BYTES_OF(stamp), offsetof(struct segment_header, ending));
        close(fd);
    }
    memcpy(file->path, current, sizeof current);
}
