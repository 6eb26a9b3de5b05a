#include "unwind/dwarf_bytes.h"

#include "unwind/dwarf_codes.h"

#include <string.h>

enum {
    FORMAT_BITS = 0x0f,
    BASE_BITS = 0x70
};

static struct dwarf_bytes take_bytes(struct dwarf_bytes *bytes, uint64_t size)
{
    bytes->is_bad |= size > (size_t)(bytes->end - bytes->at);
    const uint8_t *start = bytes->at;
    bytes->at += bytes->is_bad ? 0 : size;
    return (struct dwarf_bytes){start, bytes->at, bytes->is_bad};
}

static int64_t extend_sign(uint64_t value, size_t bits)
{
    uint64_t sign = UINT64_C(1) << (bits < 64 ? bits - 1 : 63);
    return (int64_t)((value ^ sign) - sign);
}

uint64_t take_unsigned(struct dwarf_bytes *bytes, size_t size)
{
    uint64_t value = 0;
    struct dwarf_bytes taken = take_bytes(bytes, size);
    if (!taken.is_bad)
        memcpy(&value, taken.at, size);
    return value;
}

int64_t take_signed(struct dwarf_bytes *bytes, size_t size)
{
    return extend_sign(take_unsigned(bytes, size), 8 * size);
}

static uint64_t take_leb(struct dwarf_bytes *bytes, size_t *bits)
{
    uint64_t value = 0;
    uint64_t byte = 0x80;
    for (*bits = 0; (byte & 0x80) && *bits < 64; *bits += 7) {
        byte = take_unsigned(bytes, 1);
        value |= (byte & 0x7f) << *bits;
    }
    return value;
}

uint64_t take_uleb(struct dwarf_bytes *bytes)
{
    size_t bits;
    return take_leb(bytes, &bits);
}

int64_t take_sleb(struct dwarf_bytes *bytes)
{
    size_t bits;
    uint64_t value = take_leb(bytes, &bits);
    return extend_sign(value, bits);
}

uintptr_t take_pointer(struct dwarf_bytes *bytes, unsigned encoding)
{
    uintptr_t base = (encoding & BASE_BITS) == DW_EH_PE_pcrel ? (uintptr_t)bytes->at : 0;
    bytes->is_bad |= (encoding & BASE_BITS) > DW_EH_PE_pcrel;
    switch (encoding & FORMAT_BITS) {
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return base + take_unsigned(bytes, 8);
    case DW_EH_PE_udata4:
        return base + take_unsigned(bytes, 4);
    case DW_EH_PE_sdata4:
        return base + (uintptr_t)take_signed(bytes, 4);
    default:
        bytes->is_bad = true;
        return 0;
    }
}

struct dwarf_bytes take_block(struct dwarf_bytes *bytes)
{
    return take_bytes(bytes, take_uleb(bytes));
}
