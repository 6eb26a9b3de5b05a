/* The numbers of .eh_frame, taken from the front of a run of bytes. Past its end they are zero. */
#ifndef TDFT_UNWIND_DWARF_BYTES_H
#define TDFT_UNWIND_DWARF_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct dwarf_bytes {
    const uint8_t *at;
    const uint8_t *end;
    bool is_bad; /* too short, or in an encoding that we do not know */
};

static inline bool has_bytes(const struct dwarf_bytes *bytes)
{
    return !bytes->is_bad && bytes->at < bytes->end;
}

uint64_t take_unsigned(struct dwarf_bytes *bytes, size_t size);
int64_t take_signed(struct dwarf_bytes *bytes, size_t size);
uint64_t take_uleb(struct dwarf_bytes *bytes);
int64_t take_sleb(struct dwarf_bytes *bytes);
/* An indirect pointer is not followed. */
uintptr_t take_pointer(struct dwarf_bytes *bytes, unsigned encoding);
/* A length, and that many bytes. */
struct dwarf_bytes take_block(struct dwarf_bytes *bytes);

#endif
