#include "runtime/life_cycle/code_notes.h"

#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/life_cycle/start.h"

#include <errno.h>

void note_new_code(uintptr_t address)
{
    if (in_guard())
        return;
    int error = errno;
    if (recorder_ready()) {
        guard_try_stack(STACK_FOR_TEXT);
        struct guard guard;
        recorder_lock(&guard);
        mappings_add(address);
        recorder_unlock(&guard);
    }
    errno = error;
}
