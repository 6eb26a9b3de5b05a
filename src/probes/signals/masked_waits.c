/*
 * Calls that wait under a mask of their own. If a sample is due just as a signal ends one, the
 * sample goes first and its return restores the usual mask, so the program's handler has not run.
 */
#include "probes/common/interpose.h"
#include "probes/common/next_function.h"
#include "probes/signals/hidden_signal.h"
#include "probes/wait/waiting.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): what _FORTIFY_SOURCE calls for ppoll */
int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                const sigset_t *mask, size_t size);

NEXT_FUNCTION(sigsuspend)
NEXT_FUNCTION(ppoll)
NEXT_FUNCTION(__ppoll_chk)
NEXT_FUNCTION(pselect)
NEXT_FUNCTION(epoll_pwait)
NEXT_FUNCTION(epoll_pwait2)

static int run_overtaken_handlers(int result, const sigset_t *mask, unsigned samples)
{
    if (result >= 0 || errno != EINTR || !mask)
        return result;
    while (samples != hidden_signal_count()) {
        samples = hidden_signal_count();
        next_ppoll()(NULL, 0, &(struct timespec){0}, mask);
    }
    errno = EINTR;
    return result;
}

EXPORTED int sigsuspend(const sigset_t *mask)
{
    unsigned samples = hidden_signal_count();
    int result = WAITED(WAIT_SIGNAL, 0, 0, next_sigsuspend()(mask));
    return run_overtaken_handlers(result, mask, samples);
}

EXPORTED int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                   const sigset_t *mask)
{
    unsigned samples = hidden_signal_count();
    int result = MAYBE_WAITED(true, WAIT_POLL, -1, next_ppoll()(fds, count, timeout, mask));
    return run_overtaken_handlers(result, mask, samples);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
EXPORTED int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                         const sigset_t *mask, size_t size)
{
    unsigned samples = hidden_signal_count();
    int result =
        MAYBE_WAITED(true, WAIT_POLL, -1, next___ppoll_chk()(fds, count, timeout, mask, size));
    return run_overtaken_handlers(result, mask, samples);
}

EXPORTED int pselect(int count, fd_set *readable, fd_set *writable, fd_set *exceptional,
                     const struct timespec *timeout, const sigset_t *mask)
{
    unsigned samples = hidden_signal_count();
    int result = MAYBE_WAITED(
        true, WAIT_POLL, -1, next_pselect()(count, readable, writable, exceptional, timeout, mask));
    return run_overtaken_handlers(result, mask, samples);
}

EXPORTED int epoll_pwait(int fd, struct epoll_event *events, int limit, int timeout_ms,
                         const sigset_t *mask)
{
    unsigned samples = hidden_signal_count();
    int result = MAYBE_WAITED(timeout_ms != 0, WAIT_POLL, fd,
                              next_epoll_pwait()(fd, events, limit, timeout_ms, mask));
    return run_overtaken_handlers(result, mask, samples);
}

EXPORTED int epoll_pwait2(int fd, struct epoll_event *events, int limit,
                          const struct timespec *timeout, const sigset_t *mask)
{
    unsigned samples = hidden_signal_count();
    int result =
        MAYBE_WAITED(true, WAIT_POLL, fd, next_epoll_pwait2()(fd, events, limit, timeout, mask));
    return run_overtaken_handlers(result, mask, samples);
}
