#include "decoders/openj9/early_copies.h"

enum {
    BLOCK_SIZE = 8192
};

static bool is_start_of(const struct trc_file *part, const struct trc_file *whole)
{
    if (part->first_write_ticks == 0 || part->first_write_ticks != whole->first_write_ticks ||
        part->input->size >= whole->input->size)
        return false;
    char own[BLOCK_SIZE];
    char other[BLOCK_SIZE];
    for (uint64_t at = 0; at < part->input->size; at += BLOCK_SIZE) {
        size_t size = input_read(part->input, at, own, sizeof own);
        if (input_read(whole->input, at, other, size) != size || memcmp(own, other, size) != 0)
            return false;
    }
    return true;
}

static void drop_records_of_copies(struct trc_thread *strand)
{
    size_t kept = 0;
    for (size_t i = 0; i < strand->records.count; i++) {
        struct record_place place = strand->records.items[i];
        if (!strand->owner->files.items[place.file].is_early_copy)
            strand->records.items[kept++] = place;
    }
    strand->records.count = kept;
}

void trc_drop_early_copies(struct trc_process *owner)
{
    bool has_copies = false;
    for (size_t i = 0; i < owner->files.count; i++) {
        struct trc_file *file = &owner->files.items[i];
        for (size_t j = 0; !file->is_early_copy && j < owner->files.count; j++)
            file->is_early_copy = is_start_of(file, &owner->files.items[j]);
        has_copies |= file->is_early_copy;
    }
    for (size_t i = 0; has_copies && i < owner->strands.count; i++)
        drop_records_of_copies(owner->strands.items[i]);
}
