#include "live/process_space.h"

#include "base/io.h"
#include "live/process_ids.h"
#include "loader/process_maps.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum {
    COPY_LIMIT = 8,
    PAGES_AT_ONCE = 512,
};

static size_t read_process(struct address_space *space, uint64_t address, void *bytes, size_t size)
{
    const struct process_space *process = (struct process_space *)space;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is the other process's address */
    struct iovec remote = {(void *)(uintptr_t)address, size};
    ssize_t got =
        process->memory >= 0
            ? pread(process->memory, bytes, size, (off_t)address)
            : process_vm_readv(process->pid, &(struct iovec){bytes, size}, 1, &remote, 1, 0);
    return got < 0 ? 0 : (size_t)got;
}

/* In one call where possible, to give the writer less time. */
static bool read_in_turn(struct address_space *space, uint64_t address, const struct iovec copies[],
                         size_t count)
{
    const struct process_space *process = (struct process_space *)space;
    if (process->memory >= 0 || count > COPY_LIMIT) {
        bool is_read = true;
        for (size_t i = 0; is_read && i < count; i++)
            is_read = space_read_all(space, address, copies[i].iov_base, copies[i].iov_len);
        return is_read;
    }
    struct iovec remote[COPY_LIMIT];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): likewise */
        remote[i] = (struct iovec){(void *)(uintptr_t)address, copies[i].iov_len};
        size += copies[i].iov_len;
    }
    return process_vm_readv(process->pid, copies, count, remote, count, 0) == (ssize_t)size;
}

static bool is_touched(uint64_t page_entry)
{
    const uint64_t present_or_swapped = UINT64_C(3) << 62;
    return page_entry & present_or_swapped;
}

/* To read a page that was never touched would cost the process page tables. */
static struct range next_touched_pages(struct address_space *space, struct range within)
{
    const struct process_space *process = (struct process_space *)space;
    const uint64_t page = (uint64_t)getpagesize();
    uint64_t entries[PAGES_AT_ONCE];
    while (within.start < within.end) {
        uint64_t number = within.start / page;
        uint64_t left = (within.end - 1) / page + 1 - number;
        size_t count = left < PAGES_AT_ONCE ? (size_t)left : PAGES_AT_ONCE;
        if (!read_all_at(process->page_map, entries, count * sizeof *entries,
                         number * sizeof *entries))
            return within;
        size_t first = 0;
        while (first < count && !is_touched(entries[first]))
            first++;
        size_t end = first;
        while (end < count && is_touched(entries[end]))
            end++;
        within.start = first > 0 ? (number + first) * page : within.start;
        if (first < count)
            return (struct range){within.start, end < left ? (number + end) * page : within.end};
    }
    return (struct range){0};
}

bool is_trace_engine(const char *path)
{
    return slice_starts_with(slice_of(basename(path)), "libj9trc");
}

static bool visit_mapping(const struct maps_line *line, void *context)
{
    struct process_space *process = context;
    struct slice name = slice_of(basename(line->path));
    if (is_trace_engine(line->path) && !process->engine_path)
        process->engine_path = duplicate(slice_of(line->path));
    process->has_openj9 |= slice_starts_with(name, "libj9vm");
    process->has_other_jvm |= slice_is(name, "libjvm.so");
    /* Reading a device's memory can have effects. */
    if (slice_starts_with(line->access, "rw") && slice_ends_with(line->access, "p") &&
        !slice_starts_with(slice_of(line->path), "/dev/"))
        *VECTOR_PUSH(process->base.regions) = (struct range){line->start, line->end};
    return true;
}

static int open_entry(const struct process_space *process, const char *name)
{
    return openat(process->folder, name, O_RDONLY | O_CLOEXEC);
}

static void learn_machine(struct process_space *process)
{
    char header[sizeof(Elf64_Ehdr)];
    int fd = open_entry(process, "exe");
    if (fd < 0)
        return;
    if (read_all_at(fd, header, sizeof header, 0))
        space_take_elf_header(&process->base, (struct slice){header, sizeof header});
    close(fd);
}

/* A seccomp filter may refuse the call and allow the file. */
static int choose_means(struct process_space *process)
{
    char byte;
    errno = 0;
    if (process->base.regions.count == 0 ||
        read_process(&process->base, process->base.regions.items[0].start, &byte, 1) == 1 ||
        errno == EFAULT)
        return 0;
    process->memory = open_entry(process, "mem");
    return process->memory < 0 ? errno : 0;
}

int process_space_open(struct process_space *process, pid_t pid)
{
    char path[64];
    char buffer[MAPS_BUFFER_SIZE];
    snprintf(path, sizeof path, "/proc/%d", pid);
    *process = (struct process_space){
        .base = {read_process, read_in_turn, next_touched_pages, .pointer_size = sizeof(void *)},
        .pid = pid,
        .folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC),
        .memory = -1,
        .page_map = -1,
    };
    snprintf(path, sizeof path, "/proc/%d/maps", pid);
    if (process->folder < 0 || !visit_maps(path, buffer, visit_mapping, process))
        return errno;
    learn_machine(process);
    process->page_map = open_entry(process, "pagemap");
    return choose_means(process);
}

void process_space_close(struct process_space *process)
{
    const int descriptors[] = {process->folder, process->memory, process->page_map};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++) {
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    }
    free(process->base.regions.items);
    free(process->engine_path);
}

bool may_be_openj9(const struct process_space *process)
{
    bool has_read_maps = process->base.regions.count > 0;
    if (has_read_maps)
        return process->has_openj9 || process->engine_path;
    uint64_t threads;
    return !read_status(process->pid, "Threads:", &threads) || threads > 1;
}

void explain_refusal(struct sink *out, const struct process_space *process)
{
    char scope[8] = "0";
    uint64_t owner;
    read_small_file("/proc/sys/kernel/yama/ptrace_scope", scope, sizeof scope);
    sink_text(out, "no permission to read its memory: ");
    if (scope[0] == '3')
        sink_text(out, "kernel.yama.ptrace_scope is 3, which forbids that to everyone");
    else if (geteuid() == 0)
        sink_text(out, "even root needs CAP_SYS_PTRACE for that, which a container gets with "
                       "--cap-add SYS_PTRACE, and a security module may still refuse");
    else if (read_status(process->pid, "Uid:", &owner) && owner != geteuid())
        sink_printf(out, "it belongs to another user (%ju), so run this as root%s",
                    (uintmax_t)owner, scope[0] == '0' ? " or as that user" : "");
    else if (scope[0] != '0')
        sink_printf(out, "kernel.yama.ptrace_scope is %c, so run this as root, or set that to 0",
                    scope[0]);
    else
        sink_text(out, "it has another group or more capabilities, or is not dumpable, so run "
                       "this as root");
}
