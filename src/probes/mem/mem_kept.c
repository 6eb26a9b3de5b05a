#include "probes/mem/mem_kept.h"

#include "base/slice.h"
#include "base/weak.h"
#include "loader/symbols.h"
#include "probes/common/image.h"
#include "probes/common/runtime_libraries.h"
#include "probes/mem/live_blocks.h"
#include "ut_probe_mem.h"

#include <sys/syscall.h>

enum {
    BUCKET_BITS = 10,
    BUCKET_SIZE = 4,
    ENTRY_COUNT = BUCKET_SIZE << BUCKET_BITS,
    ADDRESS_BITS = 48,
    MOST_WORDS = UINT16_MAX
};

#define ADDRESS_MASK ((UINT64_C(1) << ADDRESS_BITS) - 1)

/*
 * An entry is an address, and above it a size in words. Frees do not remove entries, and a full
 * bucket drops one, whose block then passes for the program's.
 */
static uint64_t entries[ENTRY_COUNT];

static size_t bucket_of(uintptr_t address)
{
    return (address * 0x9e3779b97f4a7c15 >> (64 - BUCKET_BITS)) * BUCKET_SIZE;
}

static uint64_t entry_at(size_t index)
{
    return __atomic_load_n(&entries[index], __ATOMIC_RELAXED);
}

/* Its own entry, or else an empty one, or else the last, so that the oldest stay. */
static size_t place_of(uintptr_t address)
{
    size_t index = bucket_of(address);
    size_t last = index + BUCKET_SIZE - 1;
    for (uint64_t entry; index < last; index++) {
        entry = entry_at(index);
        if ((entry & ADDRESS_MASK) == address || entry == 0)
            break;
    }
    return index;
}

/* musl makes every stream there. It lists them too, under a name that it does not export. */
static struct code_range stream_maker;

__attribute__((constructor(102))) static void find_stream_maker(void)
{
    const struct link_map *libc = find_libc();
    const elf_symbol *symbol = libc ? find_function(libc, "fdopen") : NULL;
    if (symbol)
        stream_maker = (struct code_range){(uintptr_t)address_of(libc, symbol), symbol->st_size};
}

void remember_library_block(const void *block, size_t size, const void *caller)
{
    if (range_holds(&stream_maker, caller))
        return;
    uint64_t words = size / sizeof(uintptr_t) < MOST_WORDS ? size / sizeof(uintptr_t) : MOST_WORDS;
    __atomic_store_n(&entries[place_of((uintptr_t)block)], (uintptr_t)block | words << ADDRESS_BITS,
                     __ATOMIC_RELAXED);
}

/* Not on the stack, since a thread with little of that may be the one to exit. */
static struct {
    bool is_reached[ENTRY_COUNT];
    uint16_t reached[ENTRY_COUNT];
    size_t reached_count;
    uintptr_t copy[512];
} search;

extern void *open_streams IF_LIBC_HAS(_IO_list_all);

static void follow_words(const uintptr_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        /* tsearch keeps a node's colour in the low bit of a pointer. */
        uintptr_t address = __atomic_load_n(&words[i], __ATOMIC_RELAXED) & ~(uintptr_t)1;
        /* A stream that was left open is on that list, but is the program's to close. */
        if (address == 0 || &words[i] == (const uintptr_t *)&open_streams)
            continue;
        size_t index = place_of(address);
        if ((entry_at(index) & ADDRESS_MASK) == address && !search.is_reached[index]) {
            search.is_reached[index] = true;
            search.reached[search.reached_count++] = (uint16_t)index;
            Trc_Mem_kept((void *)address);
            count_as_kept((void *)address);
        }
    }
}

static int follow_variables(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    const struct link_map *map = object_at(object->dlpi_phdr);
    for (size_t i = 0; map && is_runtime_library(map) && i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &object->dlpi_phdr[i];
        size_t count = header->p_memsz / sizeof(uintptr_t);
        uintptr_t start = (object->dlpi_addr + header->p_vaddr) & -sizeof(uintptr_t);
        if (header->p_type == PT_LOAD && header->p_flags & PF_W)
            follow_words((const uintptr_t *)start, count);
        else if (header->p_type == PT_TLS && object->dlpi_tls_data)
            follow_words(object->dlpi_tls_data, count);
    }
    return 0;
}

/* The kernel does the reading, since the block may have been freed and its pages unmapped. */
static void follow_block(long memory, uint64_t entry)
{
    uintptr_t address = entry & ADDRESS_MASK;
    for (size_t left = entry >> ADDRESS_BITS; left > 0;) {
        size_t count = left < COUNT_OF(search.copy) ? left : COUNT_OF(search.copy);
        size_t size = count * sizeof(uintptr_t);
        if (syscall(SYS_pread64, memory, search.copy, size, address) != (long)size)
            return;
        follow_words(search.copy, count);
        address += size;
        left -= count;
    }
}

static void follow_reached_blocks(void)
{
    long memory = syscall(SYS_openat, AT_FDCWD, "/proc/self/mem", O_RDONLY | O_CLOEXEC);
    if (memory < 0)
        return;
    for (size_t i = 0; i < search.reached_count; i++)
        follow_block(memory, entry_at(search.reached[i]));
    syscall(SYS_close, memory);
}

/* Also at the start, so that a process that is killed has told of what the libraries began with. */
__attribute__((constructor, destructor)) static void record_kept_blocks(void)
{
    if (!probe_is_on(PROBE_MEM) || (!c_library.size && !cxx_library.size))
        return;
    int error = errno;
    memset(search.is_reached, 0, sizeof search.is_reached);
    search.reached_count = 0;
    if (image_has_trace())
        real.dl_iterate_phdr(follow_variables, NULL);
    if (search.reached_count > 0)
        follow_reached_blocks();
    errno = error;
}
