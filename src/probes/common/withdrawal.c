#include "probes/common/withdrawal.h"

#include "base/atomic.h"
#include "loader/redirect.h"

#include <errno.h>

enum {
    IDLE_LIMIT = 128
};

static long fail_as_missing(void)
{
    errno = ENOSYS;
    return -1;
}

void *function_behind(const char *name)
{
    void *function = next_function(name);
    return function ? function : (void *)(uintptr_t)fail_as_missing;
}

bool is_provided(const void *function)
{
    return (uintptr_t)function != (uintptr_t)fail_as_missing;
}

/* C++'s new finds a library that a plug-in loads later, and ASan's hook wraps nothing. */
static bool can_stand_alone(const char *name)
{
    return (name[0] == '_' && name[1] == 'Z') || is_same_text(name, "__asan_default_options");
}

void withdraw_idle_wrappers(void)
{
    static struct redirection idle[IDLE_LIMIT];
    size_t idle_count = 0;
    static bool is_done;
    if (EXCHANGE(is_done, true))
        return;
    const struct link_map *probes = own_object();
    const elf_symbol *symbols = dynamic_table(probes, DT_SYMTAB);
    const char *strings = dynamic_table(probes, DT_STRTAB);
    for (size_t i = 0, count = symbol_count(probes); i < count; i++) {
        const char *name = strings + symbols[i].st_name;
        if (symbols[i].st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC &&
            !can_stand_alone(name) && !next_function(name) && idle_count < IDLE_LIMIT)
            idle[idle_count++] = (struct redirection){.name = name, .home = probes};
    }
    redirect(idle, idle_count);
}
