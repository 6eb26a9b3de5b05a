#include "layout/folder.h"

#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

bool has_chosen_folder(void)
{
    const char *chosen = secure_getenv("TDFTRACE_DIR");
    return chosen && *chosen;
}

bool default_folder(unsigned choice, struct sink *path)
{
    const char *chosen = secure_getenv("TDFTRACE_DIR");
    const char *runtime = secure_getenv("XDG_RUNTIME_DIR");
    const char *parents[FOLDER_CHOICES] = {"/dev/shm", runtime, "/tmp"};
    bool is_chosen = has_chosen_folder();
    if (!runtime || *runtime != '/') {
        parents[1] = parents[2];
        parents[2] = NULL;
    }
    if (choice >= (is_chosen ? 1 : FOLDER_CHOICES) || !parents[choice])
        return false;
    sink_rewind(path, 0);
    sink_text(path, is_chosen ? chosen : parents[choice]);
    sink_text(path, "/tdftrace-");
    sink_unsigned(path, geteuid());
    return true;
}

int open_private_folder(const char *path, bool create)
{
    if (create && mkdir(path, 0700) != 0 && errno != EEXIST)
        return -1;
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return -1;
    struct stat status;
    if (fstat(folder, &status) == 0 && status.st_uid == geteuid() && (status.st_mode & 022) == 0)
        return folder;
    close(folder);
    errno = EPERM;
    return -1;
}

/* As getdents64(2) gives it. opendir would call malloc. */
struct folder_entry {
    uint64_t inode;
    int64_t offset;
    uint16_t size;
    uint8_t type;
    char name[];
};

void folder_visit(int folder, folder_visitor *visit, void *context)
{
    _Alignas(struct folder_entry) char buffer[1024];
    lseek(folder, 0, SEEK_SET);
    for (long size; (size = syscall(SYS_getdents64, folder, buffer, sizeof buffer)) > 0;) {
        for (long at = 0; at < size;) {
            const struct folder_entry *entry = (const void *)(buffer + at);
            visit(folder, entry->name, context);
            at += entry->size;
        }
    }
}

void folder_visit_and_close(int folder, folder_visitor *visit, void *context)
{
    if (folder < 0)
        return;
    folder_visit(folder, visit, context);
    close(folder);
}

bool read_segment_header(int fd, struct segment_header *header)
{
    return read_all_at(fd, header, sizeof *header, 0) &&
           memcmp(header->magic, SEGMENT_MAGIC, sizeof header->magic) == 0;
}

bool file_is_in_use(int fd)
{
    if (flock(fd, LOCK_SH | LOCK_NB) != 0)
        return errno == EWOULDBLOCK;
    flock(fd, LOCK_UN);
    return false;
}
