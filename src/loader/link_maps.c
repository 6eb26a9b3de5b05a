#include "loader/link_maps.h"

#include "base/atomic.h"
#include "base/weak.h"

#include <sys/auxv.h>

/* What each loader keeps for debuggers. */
#ifdef __GLIBC__
extern struct r_debug debugger_view IF_LIBC_HAS(_r_debug);

static const struct r_debug *loader_state(void)
{
    return &debugger_view;
}
#else
extern struct r_debug *debugger_view IF_LIBC_HAS(_dl_debug_addr);

static const struct r_debug *loader_state(void)
{
    return &debugger_view ? debugger_view : NULL;
}
#endif

const struct link_map *first_object(void)
{
    static const struct link_map static_program = {.l_name = ""};
    const struct r_debug *state = loader_state();
    return state && state->r_map ? state->r_map : &static_program;
}

const char *name_of_object(const struct link_map *object)
{
    if (object == first_object())
        return "";
    /* musl and older glibc leave the kernel's own object unnamed. */
    return *object->l_name ? object->l_name : "linux-vdso.so.1";
}

bool is_loader(const struct link_map *object)
{
    const struct r_debug *state = loader_state();
    return state && state->r_ldbase && object->l_addr == state->r_ldbase;
}

/* glibc lists the kernel's object second, and musl after all that came with the program. */
static const struct link_map *find_last_lasting_object(void)
{
    const struct link_map *object = first_object();
    while (object && !is_loader(object))
        object = object->l_next;
#ifndef __GLIBC__
    while (object && *object->l_name && getauxval(AT_SYSINFO_EHDR))
        object = object->l_next;
#endif
    return object ? object : first_object();
}

const struct link_map *last_lasting_object(void)
{
    static const struct link_map *known;
    if (!LOAD_RELAXED(known))
        STORE_RELAXED(known, find_last_lasting_object());
    return LOAD_RELAXED(known);
}

uintptr_t dynamic_value(const struct link_map *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    }
    return 0;
}

static uintptr_t distance(uintptr_t one, uintptr_t other)
{
    return one < other ? other - one : one - other;
}

const void *dynamic_table(const struct link_map *object, ElfW(Sxword) tag)
{
    /* musl relocates none of these entries, and glibc only those that it can write. */
    uintptr_t value = dynamic_value(object, tag);
    uintptr_t moved = value + object->l_addr;
    uintptr_t within = (uintptr_t)object->l_ld;
    return (const void *)(value && distance(moved, within) < distance(value, within) ? moved
                                                                                     : value);
}
