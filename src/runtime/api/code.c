/* What generated writers call for arguments that are code addresses. */
#include "layout/stack_reference.h"
#include "runtime/code/mappings.h"
#include "runtime/life_cycle/recorder_lock.h"
#include "runtime/life_cycle/start.h"

#include <errno.h>

void tdft_note_code(uintptr_t address)
{
    if (is_stack_reference(address) || mappings_cover(address) || in_guard())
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

void tdft_forget_code(void)
{
    mappings_distrust();
}
