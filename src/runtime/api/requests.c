/* What a program may ask of its recorder through <tdftrace/tdftrace.h>. */
#include "runtime/configure/configure.h"
#include "runtime/crash/catching.h"
#include "runtime/destinations/snaps.h"
#include "runtime/destinations/subscribers.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/life_cycle/start.h"
#include "runtime/ring/recorder.h"
#include "runtime/streaming/streaming.h"

#include <errno.h>
#include <tdftrace/tdftrace.h>

int tdft_configure(const char *options, char *error, size_t error_size)
{
    struct guard guard;
    bool is_ready = recorder_ready();
    guard_try_stack(STACK_FOR_FILES);
    recorder_lock(&guard);
    struct slice complaint = slice_of("recording is off");
    bool good = is_ready && configure_at_run_time(slice_of(options), &complaint);
    if (error && error_size > 0)
        slice_copy(error, error_size, complaint);
    recorder_unlock(&guard);
    if (!good)
        errno = is_ready ? EINVAL : ENODEV;
    return good ? 0 : -1;
}

int tdft_flush(void)
{
    int error = recorder_ready() ? streaming_flush(ENDING_UNKNOWN) : ENODEV;
    if (error)
        errno = error;
    return error ? -1 : 0;
}

int tdft_snap(const char *path)
{
    if (recorder_ready())
        return snap_quietly(path) ? 0 : -1;
    errno = ENODEV;
    return -1;
}

void tdft_stop(void)
{
    if (recorder_is_stopped())
        return;
    int error = errno;
    /* A child that has not traced yet starts now, so that its trace can say that it stopped. */
    if (recorder_ready()) {
        ring_set_suspended(&recorder.backing.ring, true);
        streaming_flush(ENDING_UNKNOWN);
    }
    stop_catching_crashes();
    STORE_RELAXED(recorder.is_stopped, true);
    errno = error;
}

int tdft_subscribe(tdft_subscriber *subscriber, void *context)
{
    struct guard guard;
    recorder_lock(&guard);
    bool is_added = subscribers_add(subscriber, context);
    recorder_unlock(&guard);
    if (is_added)
        return 0;
    errno = ENOSPC;
    return -1;
}

int tdft_unsubscribe(tdft_subscriber *subscriber, void *context)
{
    struct guard guard;
    recorder_lock(&guard);
    struct subscription *removed = subscribers_remove(subscriber, context);
    recorder_unlock(&guard);
    if (!removed) {
        errno = ENOENT;
        return -1;
    }
    subscribers_await_calls(removed);
    return 0;
}
