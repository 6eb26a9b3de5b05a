#include "base/newer_linux.h"
#include "probes/common/interpose.h"
#include "ut_probe_vmem.h"

#include <stdarg.h>

/* True if the call should be recorded as done. */
static bool succeeded(bool is_on, bool is_done, const char *call, size_t size)
{
    if (is_on && !is_done)
        Trc_Vmem_failed(call, size, errno);
    return is_on && is_done;
}

static void record_caller(const void *caller)
{
    note_code(caller);
    Trc_Vmem_caller(caller);
}

static void *mapped(bool is_on, void *address, size_t size, int protection, int flags, int fd,
                    const void *caller)
{
    static bool has_told_page_size;
    if (is_on && !__atomic_exchange_n(&has_told_page_size, true, __ATOMIC_RELAXED))
        Trc_Vmem_pages((size_t)getpagesize());
    if (succeeded(is_on, address != MAP_FAILED, "mmap", size)) {
        record_caller(caller);
        Trc_Vmem_mapped(address, size, protection, flags, fd);
    }
    return address;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration */
#define MAPPER(name)                                                                               \
    EXPORTED void *name(void *wanted, size_t size, int protection, int flags, int fd, off_t at)    \
    {                                                                                              \
        bool is_on = probe_is_on(PROBE_VMEM);                                                      \
        void *address = real.name(wanted, size, protection, flags, fd, at);                        \
        return mapped(is_on, address, size, protection, flags, fd, CALLER);                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

MAPPER(mmap)
#ifdef __GLIBC__
MAPPER(mmap64)
#endif

EXPORTED int munmap(void *address, size_t size)
{
    bool is_on = probe_is_on(PROBE_VMEM);
    if (is_on)
        Trc_Vmem_unmapping(address, size);
    int result = real.munmap(address, size);
    if (succeeded(is_on, result == 0, "munmap", size))
        Trc_Vmem_unmapped(address, size);
    return result;
}

EXPORTED void *mremap(void *old_address, size_t old_size, size_t size, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    void *wanted = flags & (MREMAP_FIXED | MREMAP_DONTUNMAP) ? va_arg(rest, void *) : NULL;
    va_end(rest);
    bool is_on = probe_is_on(PROBE_VMEM);
    if (is_on)
        Trc_Vmem_remapping(old_address, old_size, flags);
    void *address = real.mremap(old_address, old_size, size, flags, wanted);
    if (succeeded(is_on, address != MAP_FAILED, "mremap", size)) {
        record_caller(CALLER);
        Trc_Vmem_remapped(old_address, old_size, address, size);
    }
    return address;
}

EXPORTED int mprotect(void *address, size_t size, int protection)
{
    bool is_on = probe_is_on(PROBE_VMEM);
    int result = real.mprotect(address, size, protection);
    if (succeeded(is_on, result == 0, "mprotect", size))
        Trc_Vmem_protected(address, size, protection);
    return result;
}

EXPORTED int pkey_mprotect(void *address, size_t size, int protection, int key)
{
    bool is_on = probe_is_on(PROBE_VMEM);
    int result = real.pkey_mprotect(address, size, protection, key);
    if (succeeded(is_on, result == 0, "pkey_mprotect", size))
        Trc_Vmem_protected(address, size, protection);
    return result;
}

EXPORTED int madvise(void *address, size_t size, int advice)
{
    bool is_on = probe_is_on(PROBE_VMEM);
    int result = real.madvise(address, size, advice);
    if (succeeded(is_on, result == 0, "madvise", size))
        Trc_Vmem_advised(address, size, advice);
    return result;
}
