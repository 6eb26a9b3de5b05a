#include "unwind/checked_memory.h"

#include "base/pages.h"
#include "base/readable.h"

#include <string.h>

static bool is_checked(struct checked_memory *memory, uintptr_t address)
{
    uintptr_t page = address - address % SMALLEST_PAGE;
    if (page == 0)
        return false;
    if (page == memory->pages[0] || page == memory->pages[1])
        return true;
    if (!is_readable((const void *)page, 1))
        return false;
    memory->pages[1] = memory->pages[0];
    memory->pages[0] = page;
    return true;
}

bool read_checked_word(struct checked_memory *memory, uintptr_t address, uintptr_t *value)
{
    if (!is_checked(memory, address) || !is_checked(memory, address + sizeof *value - 1))
        return false;
    memcpy(value, (const void *)address, sizeof *value);
    return true;
}
