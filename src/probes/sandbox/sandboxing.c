#include "probes/sandbox/sandboxing.h"

#include "base/atomic.h"
#include "base/newer_linux.h"
#include "base/readable.h"
#include "base/slice.h"
#include "loader/symbols.h"
#include "probes/common/interpose.h"
#include "probes/sandbox/filter_verdict.h"
#include "probes/signals/hidden_signal.h"
#include "probes/threads/thread_life.h"
#include "ut_probe_map.h"

#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <tdftrace/tdftrace.h>

/* What the recorder and the probes may ask for later, in this process or a child. */
static const unsigned recording_calls[] = {
    SYS_rt_sigprocmask, SYS_rt_sigpending, SYS_getpid,     SYS_getppid,  SYS_gettid,
    SYS_geteuid,        SYS_tgkill,        SYS_prctl,      SYS_madvise,  SYS_futex,
    SYS_clock_gettime,  SYS_mmap,          SYS_munmap,     SYS_openat,   SYS_close,
    SYS_read,           SYS_pread64,       SYS_write,      SYS_pwrite64, SYS_lseek,
    SYS_flock,          SYS_ftruncate,     SYS_newfstatat, SYS_fstat,    SYS_getdents64,
    SYS_getcwd,         SYS_prlimit64,     SYS_getrandom,  SYS_uname,    SYS_unlinkat,
#ifdef SYS_readlink
    SYS_readlink,       SYS_unlink,        SYS_mkdir,
#endif
};

/* What musl and older glibc make in place of some of those. */
static const unsigned older_calls[] = {
#ifdef SYS_open
    SYS_open, SYS_stat, SYS_lstat,
#endif
    SYS_getrlimit};

static const unsigned sampling_calls[] = {SYS_rt_sigreturn, SYS_rt_sigaction,  SYS_sigaltstack,
                                          SYS_getrusage,    SYS_mprotect,      SYS_timer_create,
                                          SYS_timer_delete, SYS_timer_settime, SYS_clock_getres};

static const unsigned catching_calls[] = {SYS_rt_sigreturn, SYS_rt_sigaction, SYS_sigaltstack,
                                          SYS_mprotect, SYS_rt_tgsigqueueinfo};

static const unsigned exiting_calls[] = {SYS_rt_sigaction, SYS_sigaltstack};

static bool may_punish_any(const struct sock_fprog *filter, const unsigned *calls, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (filter_may_punish(filter, calls[i]))
            return true;
    }
    return false;
}

static bool threatens_us(const struct sock_fprog *filter)
{
    /* The kernel refuses these, and libseccomp passes them on purpose to learn what it can do. */
    if (!is_readable(filter, sizeof *filter) || filter->len == 0 || filter->len > BPF_MAXINSNS ||
        !is_readable(filter->filter, filter->len * sizeof *filter->filter))
        return false;
    return may_punish_any(filter, recording_calls, COUNT_OF(recording_calls)) ||
           (!has_recent_glibc() && may_punish_any(filter, older_calls, COUNT_OF(older_calls))) ||
           (probe_is_on(PROBE_CPU) &&
            may_punish_any(filter, sampling_calls, COUNT_OF(sampling_calls))) ||
           (probe_is_on(PROBE_WAIT) &&
            may_punish_any(filter, exiting_calls, COUNT_OF(exiting_calls))) ||
           (probe_is_on(PROBE_CRASH) &&
            may_punish_any(filter, catching_calls, COUNT_OF(catching_calls)));
}

/* The filter outlasts exec. Blanks separate names, so the variable can be changed in place. */
static void leave_preload_list(void)
{
    /* Only the file's name, since the loader may have expanded $PLATFORM in the folder's. */
    const char *path = own_object()->l_name;
    const char *own_name = strrchr(path, '/') ? strrchr(path, '/') : path;
    char *list = getenv("LD_PRELOAD");
    char *start = list ? strstr(list, own_name) : NULL;
    if (!start)
        return;
    const char *end = start + strlen(own_name);
    while (start > list && !strchr(": ", start[-1]))
        start--;
    memset(start, ' ', (size_t)(end - start));
}

static void stop_probing(void)
{
    Trc_Map_sandboxed();
    note_thread_end();
    STORE_RELAXED(active_probes, 0);
    hidden_timers_stop_all();
    tdft_stop();
    leave_preload_list();
}

void before_sandboxing_call(long call, const long arguments[3])
{
    bool is_prctl = call == SYS_prctl && (int)arguments[0] == PR_SET_SECCOMP;
    if ((!is_prctl && call != SYS_seccomp) || !probe_is_on(PROBE_ALL))
        return;
    bool is_strict = is_prctl ? arguments[1] == SECCOMP_MODE_STRICT
                              : (int)arguments[0] == SECCOMP_SET_MODE_STRICT &&
                                    (int)arguments[1] == 0 && !arguments[2];
    bool has_filter = is_prctl ? arguments[1] == SECCOMP_MODE_FILTER
                               : (int)arguments[0] == SECCOMP_SET_MODE_FILTER;
    int error = errno;
    if (is_strict || (has_filter && threatens_us((const void *)arguments[2])))
        stop_probing();
    errno = error;
}
