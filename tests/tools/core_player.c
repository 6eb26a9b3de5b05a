/*
 * Stands in for a running OpenJ9: core_player CORE WRITERS [FILE...]
 * It maps a 64-bit core's memory at its own addresses, and each FILE anywhere. Then it keeps
 * writing numbered events into that many of the buffers, in the engine's order, until its input
 * ends.
 */
#include "numbered_events.h"

#include <elf.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    WRITER_LIMIT = 8,
    RECORD_OFFSET = 104,
};

struct record {
    uint64_t last_ticks;
    uint64_t wrap_ticks;
    uint64_t unchanged[5];
    int32_t first;
    int32_t last;
};

static struct ring {
    volatile struct record *record;
    int32_t size;
} rings[WRITER_LIMIT];
static size_t ring_count;

static void find_rings(char *memory, size_t size, size_t wanted)
{
    for (size_t at = 0; at + 16 <= size && ring_count < wanted; at += 8) {
        int32_t length;
        memcpy(&length, memory + at + 4, sizeof length);
        if (memcmp(memory + at, "UTTB", 4) == 0)
            rings[ring_count++] =
                (struct ring){(void *)(memory + at + RECORD_OFFSET), length - RECORD_OFFSET};
    }
}

static bool map_core(const char *path, size_t wanted)
{
    int fd = open(path, O_RDONLY);
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    if (fd < 0 || pread(fd, &header, sizeof header, 0) != sizeof header)
        return false;
    for (size_t i = 0; i < header.e_phnum; i++) {
        if (pread(fd, &segment, sizeof segment, (off_t)(header.e_phoff + i * sizeof segment)) < 0)
            return false;
        if (segment.p_type != PT_LOAD || segment.p_filesz == 0)
            continue;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the core's pointers must stay true */
        char *memory = mmap((void *)segment.p_vaddr, segment.p_memsz, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        if (memory == MAP_FAILED ||
            pread(fd, memory, segment.p_filesz, (off_t)segment.p_offset) < 0)
            return false;
        find_rings(memory, segment.p_filesz, wanted);
    }
    return close(fd) == 0;
}

static void put_entry(const struct ring *ring, const uint8_t *entry, size_t size)
{
    volatile struct record *record = ring->record;
    int32_t at = record->last;
    for (size_t i = 0; i < size; i++) {
        if (++at == ring->size) {
            record->last = -1;
            record->wrap_ticks = record->last_ticks;
            at = record->first;
        }
        ((volatile uint8_t *)record)[at] = entry[i];
    }
    __atomic_store_n(&record->last, at, __ATOMIC_RELEASE);
}

static void put_event(const struct ring *ring, uint64_t number)
{
    const uint32_t name_size = sizeof NUMBERED_MODULE - 1;
    uint64_t ticks = ticks_of_number(number);
    uint32_t old_high = (uint32_t)(ring->record->last_ticks >> 32);
    uint8_t entry[PAYLOAD_LIMIT + 64] = {[7] = 8};
    ring->record->last_ticks = ticks;
    if (old_high != ticks >> 32) {
        memcpy(entry + 3, &old_high, 4);
        put_entry(ring, entry, 8);
    }
    entry[1] = (uint8_t)((id_of_number(number) + 257) >> 8);
    entry[2] = (uint8_t)(id_of_number(number) + 257);
    memcpy(entry + 3, &ticks, 4);
    memcpy(entry + 7, &name_size, 4);
    memcpy(entry + 11, NUMBERED_MODULE, name_size);
    size_t size = 12 + name_size + payload_of_number(number, entry + 11 + name_size);
    const uint8_t ending[] = {(uint8_t)size, 0, 0, (uint8_t)(size >> 8), 4};
    memcpy(entry + size - 1, ending, sizeof ending);
    put_entry(ring, entry, size > 255 ? size + 4 : size);
}

static void *keep_writing(void *unused)
{
    for (uint64_t number = 0; ring_count > 0; number++) {
        for (size_t i = 0; i < ring_count; i++)
            put_event(&rings[i], number);
    }
    return unused;
}

int main(int count, char **words)
{
    size_t wanted = count > 2 ? strtoul(words[2], NULL, 10) : 0;
    if (count < 3 || wanted > WRITER_LIMIT || !map_core(words[1], wanted))
        return 1;
    for (int i = 3; i < count; i++) {
        int fd = open(words[i], O_RDONLY);
        if (fd < 0 || mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0) == MAP_FAILED)
            return 1;
    }
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    pthread_t writer;
    if (pthread_create(&writer, NULL, keep_writing, NULL) != 0)
        return 1;
    puts("waiting");
    fflush(stdout);
    getchar();
    _exit(0);
}
