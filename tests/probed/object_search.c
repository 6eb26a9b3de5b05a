/*
 * Compares search_for_object with dl_iterate_phdr, on the libraries that are named, while another
 * thread loads and unloads the last of them. Prints how many addresses were right and wrong.
 */
#include "loader/object_search.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    SEGMENT_LIMIT = 256,
    GAP_SIZE = 1 << 20,
    ROUNDS = 3000
};

static struct segment {
    uintptr_t start, size, bias;
} code[SEGMENT_LIMIT];
static size_t code_count;
static char *gap; /* between the program's segments */
static bool is_done;

static int list_code(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &object->dlpi_phdr[i];
        if (!gap && header->p_type == PT_LOAD && header->p_flags & PF_W)
            gap = (char *)((object->dlpi_addr + header->p_vaddr - GAP_SIZE / 2) & -4096UL);
        if (header->p_type == PT_LOAD && header->p_flags & PF_X)
            code[code_count++] = (struct segment){object->dlpi_addr + header->p_vaddr,
                                                  header->p_memsz, object->dlpi_addr};
    }
    return 0;
}

static void *load_and_unload(void *path)
{
    while (!__atomic_load_n(&is_done, __ATOMIC_RELAXED))
        dlclose(dlopen(path, RTLD_NOW));
    return NULL;
}

int main(int count, char **words)
{
    for (int i = 1; i < count - 1; i++) {
        if (!dlopen(words[i], RTLD_NOW))
            return 1;
    }
    dl_iterate_phdr(list_code, NULL);
    char *generated = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *in_gap = mmap(gap, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_t thread;
    pthread_create(&thread, NULL, load_and_unload, words[count - 1]);
    unsigned seed = 1;
    size_t right = 0;
    struct object_place place;
    for (int round = 0; round < ROUNDS; round++) {
        for (const struct segment *one = code; one < code + code_count; one++) {
            uintptr_t address = one->start + (uintptr_t)rand_r(&seed) % one->size;
            right += search_for_object(address, &place) && place.map->l_addr == one->bias;
        }
        right += !search_for_object((uintptr_t)(round % 2 ? generated : in_gap), &place);
    }
    __atomic_store_n(&is_done, true, __ATOMIC_RELAXED);
    pthread_join(thread, NULL);
    printf("%zu %zu\n", right, ROUNDS * (code_count + 1) - right);
}
