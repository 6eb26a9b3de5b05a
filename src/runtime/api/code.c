/* What generated writers call for arguments that are code addresses. */
#include "layout/stack_reference.h"
#include "runtime/life_cycle/code_notes.h"

#include <tdftrace/generated.h>

void tdft_note_code(uintptr_t address)
{
    if (!is_stack_reference(address))
        note_code(address);
}

void tdft_forget_code(void)
{
    mappings_distrust();
}
