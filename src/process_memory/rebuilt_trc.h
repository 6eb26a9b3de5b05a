/* A .trc file in memory, made of sound events alone. It holds no room for unused bytes. */
#ifndef TDFT_PROCESS_MEMORY_REBUILT_TRC_H
#define TDFT_PROCESS_MEMORY_REBUILT_TRC_H

#include "decoders/openj9/header.h"
#include "process_memory/jvm_buffer.h"

struct rebuilt_trc {
    struct input base;
    bool big_endian;
    size_t record_size;
    struct sink header;
    VECTOR(struct sink) records;
    uint64_t last_ticks; /* of all events */
    size_t held_size;
};

/* input_close frees it. */
struct rebuilt_trc *rebuilt_trc_create(const char *name, bool big_endian, size_t record_size);
/* Adds the buffer that was copied last. */
void rebuilt_trc_add(struct rebuilt_trc *trc, const struct buffer_copier *copier);
/* Every record gets the header's last write as its own. */
void rebuilt_trc_finish(struct rebuilt_trc *trc, const struct trc_header *header);

#endif
