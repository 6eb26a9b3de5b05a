#include "probes/common/code_files.h"

#include "loader/link_maps.h"
#include "loader/loaded_object.h"
#include "loader/sandbox.h"
#include "probes/common/handover.h"
#include "probes/common/interpose.h"

#include <sys/syscall.h>

static struct {
    uint64_t run_token;
    uint64_t sandbox_depth;
} keeper;

/* A sandbox that `run` itself is not in may not allow sockets. */
static bool may_hand_over(void)
{
    return probe_is_on(PROBE_MEM | PROBE_CPU | PROBE_DL) && keeper.run_token &&
           sandbox_depth() == keeper.sandbox_depth;
}

/* With bare system calls, since libc's are cancellation points and dlopen is none. */
static void send_file(int fd)
{
    int connection = local_connect(keeper_name(keeper.run_token));
    if (connection < 0)
        return;
    if (local_peer(connection).uid == geteuid())
        local_send(connection, slice_of("f"), fd);
    syscall(SYS_close, connection);
}

/* False if there is no such file. */
static bool hand_over(const char *path)
{
    int fd = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    send_file(fd);
    syscall(SYS_close, fd);
    return true;
}

#ifdef __GLIBC__
static bool hand_over_from(const char *folder, const char *name)
{
    char *path = real.malloc(strlen(folder) + strlen(name) + sizeof "/");
    if (!path)
        return false;
    stpcpy(stpcpy(stpcpy(path, folder), "/"), name);
    bool is_found = hand_over(path);
    real.free(path);
    return is_found;
}

/* In the folders where the loader will look. A wrong guess is harmless: the reader checks it. */
static void search_and_hand_over(const char *name, const void *caller)
{
    struct loaded_object object;
    Dl_serinfo size;
    if (!find_loaded_object((uintptr_t)caller, &object) ||
        dlinfo((void *)object.map, RTLD_DI_SERINFOSIZE, &size) != 0)
        return;
    Dl_serinfo *folders = real.malloc(sizeof size + size.dls_size);
    if (!folders)
        return;
    *folders = size;
    if (dlinfo((void *)object.map, RTLD_DI_SERINFO, folders) == 0) {
        const Dl_serpath *folder = folders->dls_serpath;
        for (unsigned i = 0; i < size.dls_cnt && !hand_over_from(folder[i].dls_name, name); i++)
            continue;
    }
    real.free(folders);
}
#else
/* musl does not say where it will look. */
static void search_and_hand_over(const char *name, const void *caller)
{
    (void)name;
    (void)caller;
}
#endif

/* Its variables must stay out of our dlopen, which ends in a jump. */
__attribute__((noinline)) void hand_over_library(const char *name, const void *caller)
{
    int error = errno;
    if (name && *name && may_hand_over()) {
        if (strchr(name, '/'))
            hand_over(name);
        else
            search_and_hand_over(name, caller);
    }
    errno = error;
}

static void hand_over_loaded(void)
{
    hand_over("/proc/self/exe");
    for (const struct link_map *object = first_object()->l_next; object; object = object->l_next) {
        if (strchr(object->l_name, '/'))
            hand_over(object->l_name);
    }
}

__attribute__((constructor)) static void hand_over_at_start(void)
{
    int error = errno;
    struct slice value = slice_of(getenv(KEEPER_VARIABLE));
    slice_to_decimal(slice_take_until(&value, ':'), &keeper.run_token);
    if (slice_to_decimal(value, &keeper.sandbox_depth) && may_hand_over())
        hand_over_loaded();
    errno = error;
}
