#include "runtime/api/for_probes.h"

#include "runtime/life_cycle/fork.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/life_cycle/start.h"
#include "runtime/ring/lasting.h"
#include "runtime/ring/recorder.h"

#include <errno.h>

static bool is_recording(void)
{
    return !in_guard() && !recorder_is_stopped() && recorder_ready();
}

static bool lock_if_recording(struct guard *guard)
{
    if (!is_recording())
        return false;
    recorder_lock(guard);
    return true;
}

uint32_t tdft_private_store_stack(void *const *frames, size_t count)
{
    int error = errno;
    tdft_note_stack((int32_t)count, frames);
    uint32_t number = 0;
    struct guard guard;
    if (lock_if_recording(&guard)) {
        number = lasting_add_stack(frames, count);
        recorder_unlock(&guard);
    }
    errno = error;
    return number;
}

void *tdft_private_open_ledger(enum ledger_kind kind, size_t size)
{
    int error = errno;
    void *body = NULL;
    struct guard guard;
    if (lock_if_recording(&guard)) {
        body = lasting_add_ledger(kind, size);
        recorder_unlock(&guard);
    }
    errno = error;
    return body;
}

int tdft_private_room_used(void)
{
    int error = errno;
    int percent = is_recording() ? (int)lasting_percent_used() : -1;
    errno = error;
    return percent;
}

void tdft_private_call_in_children(void (*handler)(void))
{
    call_after_forks(NULL, handler);
}
