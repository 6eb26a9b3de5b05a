/*
 * Control of the recorder from inside the program. None of it is needed just to record. Any
 * thread may call these. Those that return an int give 0, or -1 with errno set.
 */
#ifndef TDFT_TDFTRACE_H
#define TDFT_TDFTRACE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/*
 * Applies options as `tdftrace ctl` does. A bad option changes nothing, gives EINVAL, and is
 * described in `error`, which may be null.
 */
int tdft_configure(const char *options, char *error, size_t error_size);

/* Writes a copy of the recorder. A null path gives Snap.<date>.<time>.<pid>.<number>.tdft. */
int tdft_snap(const char *path);

/* Returns once all that was recorded before the call is in the output files, if there are any. */
int tdft_flush(void);

/*
 * Ends recording for good, in this process and those that it forks. After it, tracepoints, forks
 * and exits make no system call of ours, so a strict seccomp filter can follow.
 */
void tdft_stop(void);

/* Valid during the call only. Later releases may add members at the end. */
struct tdft_delivery {
    const char *component;
    unsigned id;
    const char *name;
    const char *message;
};

typedef void tdft_subscriber(const struct tdft_delivery *event, void *context);

/*
 * The subscriber is called for each event that the option `external` selects, on the thread that
 * fired it and with signals blocked. It must return; tracepoints inside it are ignored. There can
 * be 8 subscribers at a time.
 */
int tdft_subscribe(tdft_subscriber *subscriber, void *context);

/* Waits for calls under way on other threads, unless a subscriber itself calls this. */
int tdft_unsubscribe(tdft_subscriber *subscriber, void *context);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
