#include "live/keeper.h"

#include "base/file.h"
#include "layout/folder.h"
#include "loader/sandbox.h"
#include "probes/common/handover.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    FIRST_PAUSE_MS = 10,
    LONGEST_PAUSE_MS = 1000,
    /*
     * Reading a process's maps holds up its own mmap calls, so it must stay a small part of the
     * time.
     */
    PAUSE_PER_LOOK = 100,
    CHILDREN_TEXT_LIMIT = 1 << 20,
};

typedef VECTOR(long) pid_list;

struct family {
    pid_list pids;
    long parent;
};

static void add_children_of_thread(int folder, const char *thread, void *context)
{
    (void)folder;
    struct family *family = context;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%ld/task/%s/children", family->parent, thread);
    struct sink text = sink_growing();
    if (ascii_is_digit(*thread))
        file_read(path, CHILDREN_TEXT_LIMIT, &text);
    uint64_t pid;
    for (struct slice rest = sink_slice(&text);
         slice_to_decimal(slice_take_until(&rest, ' '), &pid);)
        *VECTOR_PUSH(family->pids) = (long)pid;
    sink_free(&text);
}

static void look_at_descendants(held_files *held)
{
    struct family family = {0};
    *VECTOR_PUSH(family.pids) = getpid();
    for (size_t i = 0; i < family.pids.count; i++) {
        char path[64];
        family.parent = family.pids.items[i];
        snprintf(path, sizeof path, "/proc/%ld/task", family.parent);
        folder_visit_and_close(open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                               add_children_of_thread, &family);
        if (i > 0)
            hold_files_of(held, family.parent);
    }
    free(family.pids.items);
}

static int receive_file(int connection)
{
    char byte;
    int fd = -1;
    /* The sender is between its two calls, unless it has been stopped there. */
    if (local_peer(connection).uid == geteuid() &&
        poll(&(struct pollfd){connection, POLLIN, 0}, 1, LONGEST_PAUSE_MS) == 1)
        local_receive(connection, &byte, sizeof byte, &fd);
    return fd;
}

static void take_handovers(const struct keeper *keeper)
{
    for (int connection; (connection = accept4(keeper->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        hold_file(&keeper->files->held, receive_file(connection));
        close(connection);
    }
}

/* False once it is told to stop. */
static bool serve_until(const struct keeper *keeper, int64_t due_ns)
{
    for (int64_t left_ns; (left_ns = due_ns - clock_ns(CLOCK_MONOTONIC)) > 0;) {
        struct pollfd ready[] = {{keeper->stop_fd, POLLIN, 0}, {keeper->listener, POLLIN, 0}};
        poll(ready, COUNT_OF(ready), (int)(left_ns / NS_PER_MS) + 1);
        take_handovers(keeper);
        if (ready[0].revents)
            return false;
    }
    return true;
}

static void *keep(void *context)
{
    const struct keeper *keeper = context;
    int64_t pause_ns = FIRST_PAUSE_MS * NS_PER_MS;
    int64_t due_ns = clock_ns(CLOCK_MONOTONIC) + pause_ns;
    for (bool is_first = true; serve_until(keeper, due_ns); is_first = false) {
        int64_t start_ns = clock_ns(CLOCK_MONOTONIC);
        look_at_descendants(&keeper->files->held);
        int64_t took_ns = clock_ns(CLOCK_MONOTONIC) - start_ns;
        pause_ns = pause_ns < LONGEST_PAUSE_MS * NS_PER_MS / 2 ? 2 * pause_ns : pause_ns;
        due_ns = start_ns + pause_ns + PAUSE_PER_LOOK * took_ns;
        /* Without probes, most traces have no code to name. */
        if (is_first && keeper->listener >= 0)
            object_files_prepare(keeper->files);
    }
    return NULL;
}

/* Gives the socket, or -1. */
static int listen_to_probes(uint64_t run_token)
{
    int listener = local_listen(keeper_name(run_token));
    if (listener < 0)
        return -1;
    char value[64];
    snprintf(value, sizeof value, "%ju:%ju", (uintmax_t)run_token, (uintmax_t)sandbox_depth());
    setenv(KEEPER_VARIABLE, value, 1);
    return listener;
}

void keeper_start(struct keeper *keeper, struct object_files *files, uint64_t run_token,
                  bool has_probes)
{
    *keeper = (struct keeper){
        .files = files,
        .listener = has_probes ? listen_to_probes(run_token) : -1,
        .stop_fd = eventfd(0, EFD_CLOEXEC),
    };
    /* The thread inherits the mask, and so takes none of the signals that are passed on. */
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    keeper->has_thread =
        keeper->stop_fd >= 0 && pthread_create(&keeper->thread, NULL, keep, keeper) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
}

void keeper_stop(struct keeper *keeper)
{
    if (keeper->has_thread && eventfd_write(keeper->stop_fd, 1) == 0)
        pthread_join(keeper->thread, NULL);
    take_handovers(keeper);
    close(keeper->listener);
    close(keeper->stop_fd);
}
