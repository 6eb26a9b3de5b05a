#include "probes/checked_memory.h"

#include "probes/next_function.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SMALLEST_PAGE = 4096
};

NEXT_FUNCTION(syscall)

static bool is_readable(struct checked_memory *memory, uintptr_t address)
{
    uintptr_t page = address - address % SMALLEST_PAGE;
    if (page == 0)
        return false;
    if (page == memory->pages[0] || page == memory->pages[1])
        return true;
    /* The kernel reads the set before it looks at the invalid first argument. */
    if (next_syscall()(SYS_rt_sigprocmask, -1, page, NULL, sizeof(uint64_t)) == 0 ||
        errno != EINVAL)
        return false;
    memory->pages[1] = memory->pages[0];
    memory->pages[0] = page;
    return true;
}

bool read_checked_word(struct checked_memory *memory, uintptr_t address, uintptr_t *value)
{
    if (!is_readable(memory, address) || !is_readable(memory, address + sizeof *value - 1))
        return false;
    memcpy(value, (const void *)address, sizeof *value);
    return true;
}
