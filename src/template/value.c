#include "template/value.h"

#include "base/escape.h"

#include <tdftrace/cxx_strings.h>

size_t storage_size(enum storage storage, size_t pointer_size)
{
    static const uint8_t sizes[STORE_TEXT + 1] = {[STORE_INT8] = 1,
                                                  [STORE_INT16] = 2,
                                                  [STORE_INT32] = 4,
                                                  [STORE_INT64] = 8,
                                                  [STORE_DOUBLE] = 8};
    return storage == STORE_WORD ? pointer_size : sizes[storage];
}

static const uint8_t *take(struct argument_cursor *cursor, size_t size)
{
    if ((size_t)(cursor->end - cursor->at) < size)
        return NULL;
    cursor->at += size;
    return cursor->at - size;
}

/* A cut can fall inside a character. Showing its first bytes would look like damage. */
static struct slice without_split_character(struct slice text)
{
    for (size_t back = 1; back <= 3 && back <= text.size; back++) {
        struct slice tail = slice_skip(text, text.size - back);
        uint32_t code;
        if ((uint8_t)tail.data[0] >= 0xc2)
            return utf8_character(tail, &code) ? text : slice_first(text, text.size - back);
        if ((uint8_t)tail.data[0] < 0x80)
            break;
    }
    return text;
}

static void set_text(struct value *value, const char *bytes, size_t size, uint16_t tag)
{
    value->text = (struct slice){bytes, size};
    if (tag == TDFT_TEXT_NULL) {
        value->text = slice_of("");
        value->state = VALUE_NULL;
    } else if (tag & TDFT_TEXT_CUT) {
        value->text = without_split_character(value->text);
        value->state = VALUE_CUT;
    }
}

static bool decode_text(const struct piece *piece, const struct encoding *encoding,
                        struct argument_cursor *cursor, struct value *value)
{
    if (encoding->omr && piece->precision != AMOUNT_STAR) {
        const uint8_t *nul = memchr(cursor->at, '\0', (size_t)(cursor->end - cursor->at));
        if (!nul)
            return false;
        value->text = slice_between((const char *)cursor->at, (const char *)nul);
        cursor->at = nul + 1;
        return true;
    }
    const uint8_t *bytes = take(cursor, sizeof(uint16_t));
    if (!bytes)
        return false;
    size_t size = load16(bytes, encoding->big_endian);
    uint16_t tag = encoding->omr ? 0 : (uint16_t)size;
    if (tag & TDFT_TEXT_CUT)
        size = tag == TDFT_TEXT_NULL ? 0 : size - TDFT_TEXT_CUT;
    bytes = take(cursor, size);
    if (bytes)
        set_text(value, (const char *)bytes, size, tag);
    return bytes != NULL;
}

static bool decode_amount(const struct encoding *encoding, struct argument_cursor *cursor,
                          int32_t *amount)
{
    const uint8_t *bytes = take(cursor, sizeof *amount);
    if (bytes)
        *amount = (int32_t)load32(bytes, encoding->big_endian);
    return bytes != NULL;
}

static bool decode_stars(const struct piece *piece, const struct encoding *encoding,
                         struct argument_cursor *cursor, struct value *value)
{
    value->width = 0;
    value->precision = AMOUNT_NONE;
    if (encoding->omr)
        return true;
    if (piece->width == AMOUNT_STAR && !decode_amount(encoding, cursor, &value->width))
        return false;
    return piece->precision != AMOUNT_STAR || piece->storage == STORE_TEXT ||
           decode_amount(encoding, cursor, &value->precision);
}

bool value_decode(const struct piece *piece, const struct encoding *encoding,
                  struct argument_cursor *cursor, struct value *value)
{
    value->state = VALUE_WHOLE;
    if (!piece->plain && !decode_stars(piece, encoding, cursor, value))
        return false;
    if (piece->storage == STORE_TEXT)
        return decode_text(piece, encoding, cursor, value);
    if (piece->storage == STORE_DOUBLE && encoding->omr && piece->length.data[0] == 'L') {
        value->state = VALUE_NOT_RECORDED;
        return true;
    }
    return number_decode((uint8_t)storage_size(piece->storage, encoding->pointer_size),
                         piece->is_signed, encoding, cursor, value);
}

size_t value_from_arguments(const struct piece *piece, const union tdft_argument *arguments,
                            const int32_t *sizes, size_t place, uint32_t text_limit,
                            struct value *value)
{
    *value = (struct value){.precision = AMOUNT_NONE};
    if (piece->width == AMOUNT_STAR)
        value->width = (int32_t)arguments[place++].integer;
    if (piece->precision == AMOUNT_STAR ||
        (piece->storage == STORE_TEXT && piece->precision != AMOUNT_NONE))
        value->precision = (int32_t)arguments[place++].integer;
    if (piece->storage == STORE_TEXT) {
        const char *bytes = arguments[place].text;
        struct tdft_text text = sizes && sizes[place] >= 0
                                    ? tdft_measure_sized(bytes, (size_t)sizes[place], text_limit)
                                    : tdft_measure(bytes, value->precision, text_limit);
        set_text(value, text.bytes, text.size, text.tag);
    } else {
        value->size = (uint8_t)storage_size(piece->storage, sizeof(void *));
        value->bits = load_unsigned((const uint8_t *)&arguments[place], value->size, false);
        if (piece->is_signed)
            value->bits = (uint64_t)sign_extend(value->bits, value->size);
    }
    return place + 1;
}
