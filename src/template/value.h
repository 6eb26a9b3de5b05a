/* Stored argument bytes turned into values. */
#ifndef TDFT_TEMPLATE_VALUE_H
#define TDFT_TEMPLATE_VALUE_H

#include "base/bytes.h"
#include "template/template.h"

#include <tdftrace/generated.h>

struct encoding {
    uint8_t pointer_size;
    bool big_endian;
    bool omr; /* OMR's engine: %s ends in a NUL, and neither a * nor %Lf stores anything */
};

enum value_state {
    VALUE_WHOLE,
    VALUE_CUT,
    VALUE_NULL,
    VALUE_NOT_RECORDED, /* a minimal record */
    VALUE_MISSING,      /* the bytes ran out */
};

struct value {
    union {
        uint64_t bits; /* signed values are sign-extended */
        double real;
        struct slice text;
    };
    int32_t width;     /* set only where the template has a * */
    int32_t precision; /* likewise */
    uint8_t size;      /* stored bytes of an integer */
    uint8_t state;
};

struct argument_cursor {
    const uint8_t *at;
    const uint8_t *end;
};

/* Returns false if the bytes run out. */
bool value_decode(const struct piece *piece, const struct encoding *encoding,
                  struct argument_cursor *cursor, struct value *value);

/* The same for a number of `size` bytes, with no * before it. */
static inline bool number_decode(uint8_t size, bool is_signed, const struct encoding *encoding,
                                 struct argument_cursor *cursor, struct value *value)
{
    if (cursor->end - cursor->at < size)
        return false;
    uint64_t bits = load_unsigned(cursor->at, size, encoding->big_endian);
    cursor->at += size;
    value->bits = is_signed ? (uint64_t)sign_extend(bits, size) : bits;
    value->size = size;
    value->state = VALUE_WHOLE;
    return true;
}

/*
 * A value from the arguments of tdft_emit_sized, from `place` on. Returns the next unused place.
 * `sizes` may be null.
 */
size_t value_from_arguments(const struct piece *piece, const union tdft_argument *arguments,
                            const int32_t *sizes, size_t place, uint32_t text_limit,
                            struct value *value);

size_t storage_size(enum storage storage, size_t pointer_size);

#endif
