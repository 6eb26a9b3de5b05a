/* Each object is described when its code is first seen. _dl_find_object takes no lock. */
#include "probes/interpose.h"
#include "ut_probe_map.h"

#include <limits.h>
#include <sys/auxv.h>

enum {
    REMEMBERED = 1024,
    LONGEST_BUILD_ID = 32
};

static uintptr_t described[REMEMBERED];
static unsigned generation = 1;
static char program_path[PATH_MAX];

THREAD_LOCAL struct {
    uintptr_t start;
    uintptr_t size;
    unsigned generation;
} latest;

void forget_code(void)
{
    for (size_t i = 0; i < REMEMBERED; i++)
        __atomic_store_n(&described[i], 0, __ATOMIC_RELAXED);
    __atomic_fetch_add(&generation, 1, __ATOMIC_RELEASE);
}

static void find_in_notes(const unsigned char *note, size_t size, char *hex)
{
    for (const unsigned char *end = note + size; note + sizeof(ElfW(Nhdr)) <= end;) {
        const ElfW(Nhdr) *header = (const void *)note;
        const unsigned char *bytes = note + sizeof *header + (header->n_namesz + 3UL) / 4 * 4;
        note = bytes + (header->n_descsz + 3UL) / 4 * 4;
        for (size_t i = 0; header->n_type == NT_GNU_BUILD_ID && note <= end &&
                           i < header->n_descsz && i < LONGEST_BUILD_ID;
             i++) {
            hex[2 * i] = "0123456789abcdef"[bytes[i] >> 4];
            hex[2 * i + 1] = "0123456789abcdef"[bytes[i] & 15];
        }
    }
}

/* The ELF header is mapped at the start of all but very odd objects. */
static const ElfW(Ehdr) * header_of(const struct dl_find_object *object)
{
    const ElfW(Ehdr) *header = object->dlfo_map_start;
    bool is_elf = memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
    return is_elf && header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) <= 4096 ? header : NULL;
}

bool describe_code(const void *address, struct dl_phdr_info *info)
{
    struct dl_find_object object;
    if (_dl_find_object((void *)address, &object) != 0)
        return false;
    const struct link_map *map = object.dlfo_link_map;
    const ElfW(Ehdr) *header = *map->l_name ? header_of(&object) : NULL;
    *info = (struct dl_phdr_info){.dlpi_addr = map->l_addr, .dlpi_name = map->l_name};
    if (header) {
        info->dlpi_phdr = (const void *)((const char *)header + header->e_phoff);
        info->dlpi_phnum = header->e_phnum;
    } else if (!*map->l_name) {
        /* The program's segments may be mapped apart, so its start says nothing. */
        info->dlpi_phdr = (const void *)getauxval(AT_PHDR);
        info->dlpi_phnum = (ElfW(Half))getauxval(AT_PHNUM);
    }
    return true;
}

static void record_object(const void *address, const struct dl_find_object *object)
{
    struct dl_phdr_info info;
    char build_id[2 * LONGEST_BUILD_ID + 1] = "";
    if (!describe_code(address, &info))
        return;
    for (size_t i = 0; i < info.dlpi_phnum; i++) {
        if (info.dlpi_phdr[i].p_type == PT_NOTE)
            find_in_notes((const unsigned char *)(info.dlpi_addr + info.dlpi_phdr[i].p_vaddr),
                          info.dlpi_phdr[i].p_memsz, build_id);
    }
    int error = errno;
    if (!*info.dlpi_name && !program_path[0])
        (void)!readlink("/proc/self/exe", program_path, sizeof program_path - 1);
    errno = error;
    Trc_Map_object(object->dlfo_map_start, object->dlfo_map_end, info.dlpi_addr, build_id,
                   *info.dlpi_name ? info.dlpi_name : program_path);
}

void note_code(const void *address)
{
    unsigned now = __atomic_load_n(&generation, __ATOMIC_ACQUIRE);
    struct dl_find_object object;
    if (((uintptr_t)address - latest.start < latest.size && latest.generation == now) ||
        _dl_find_object((void *)address, &object) != 0)
        return;
    uintptr_t start = (uintptr_t)object.dlfo_map_start;
    uintptr_t *slot = &described[(start >> 12) * 0x9e3779b97f4a7c15 >> 54];
    if (__atomic_load_n(slot, __ATOMIC_ACQUIRE) != start) {
        record_object(address, &object);
        /* Within the recorder's own calls a thread has no lane, and nothing is recorded. */
        if (!tdft_current_lane)
            return;
        /* Pairs with the acquire above: whoever sees this records later than we did. */
        __atomic_store_n(slot, start, __ATOMIC_RELEASE);
    }
    latest.size = 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    latest.start = start;
    latest.generation = now;
    latest.size = (uintptr_t)object.dlfo_map_end - start;
}

__attribute__((constructor)) static void forget_code_in_children(void)
{
    pthread_atfork(NULL, NULL, forget_code);
}
