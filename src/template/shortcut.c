#include "template/shortcut.h"

#include "base/digits.h"
#include "base/escape.h"

enum {
    LITERAL_LIMIT = 30,
    STEP_OUTPUT_LIMIT = LITERAL_LIMIT + sizeof "-9223372036854775808"
};

/* Bits that say how a step's argument is stored and spelled. */
enum form {
    FORM_NONE = 0,
    FORM_SIGNED = 1,
    FORM_UNSIGNED = 2,
    FORM_HEX = 4,
    FORM_WIDE = 8, /* 64 bits, and not 32 */
    FORM_INTEGER = FORM_SIGNED | FORM_UNSIGNED | FORM_HEX,
    FORM_COUNTED_TEXT = 16,
    FORM_TERMINATED_TEXT = 32,
    FORM_UNSUPPORTED = 64
};

/* Literal text, and then an argument. The whole step is copied, since a fixed size is fastest. */
struct step {
    char literal[LITERAL_LIMIT];
    uint8_t literal_size;
    uint8_t form;
};

struct shortcut {
    bool big_endian;
    size_t count;
    struct step steps[];
};

static enum form form_of(const struct piece *piece, const struct encoding *encoding)
{
    if (piece->storage == STORE_NOTHING)
        return FORM_NONE;
    if (piece->storage == STORE_TEXT && piece->precision == AMOUNT_STAR &&
        piece->width == AMOUNT_NONE)
        return FORM_COUNTED_TEXT;
    if (!piece->plain)
        return FORM_UNSUPPORTED;
    if (piece->storage == STORE_TEXT)
        return encoding->omr ? FORM_TERMINATED_TEXT : FORM_COUNTED_TEXT;
    size_t size = storage_size(piece->storage, encoding->pointer_size);
    if (size < sizeof(uint32_t))
        return FORM_UNSUPPORTED;
    enum form width = size == sizeof(uint64_t) ? FORM_WIDE : 0;
    switch (piece->letter) {
    case 'd':
    case 'i':
        return FORM_SIGNED | width;
    case 'u':
        return FORM_UNSIGNED | width;
    case 'x':
    case 'p':
        return FORM_HEX | width;
    default:
        return FORM_UNSUPPORTED;
    }
}

/* Adds to the last step, and starts another when that is full or has its argument. */
static struct step *add_literal(struct shortcut *shortcut, struct slice text)
{
    struct step *step = &shortcut->steps[shortcut->count - 1];
    if (step->form != FORM_NONE)
        step = &shortcut->steps[shortcut->count++];
    for (size_t i = 0; i < text.size; i++) {
        if (step->literal_size == LITERAL_LIMIT)
            step = &shortcut->steps[shortcut->count++];
        step->literal[step->literal_size++] = text.data[i];
    }
    return step;
}

const struct shortcut *shortcut_compile(const struct piece *pieces, size_t count,
                                        const struct encoding *encoding, struct arena *arena)
{
    size_t most_steps = 1;
    for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
        if (form_of(piece, encoding) == FORM_UNSUPPORTED || !is_plain_text(piece->literal))
            return NULL;
        most_steps += 1 + (piece->literal.size + strlen("0x")) / LITERAL_LIMIT;
    }
    struct shortcut *shortcut =
        arena_allocate(arena, sizeof *shortcut + most_steps * sizeof(struct step));
    shortcut->big_endian = encoding->big_endian;
    shortcut->count = 1;
    for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
        struct step *step = add_literal(shortcut, piece->literal);
        if (piece->letter == 'p' && !piece->after_0x)
            step = add_literal(shortcut, slice_of("0x"));
        step->form = (uint8_t)form_of(piece, encoding);
    }
    return shortcut;
}

/* The write_ functions below give null if the bytes run out or need the general renderer. */

static inline char *write_integer(char *at, enum form form, struct slice *rest, bool big_endian)
{
    size_t size = form & FORM_WIDE ? sizeof(uint64_t) : sizeof(uint32_t);
    if (rest->size < size)
        return NULL;
    uint64_t bits =
        form & FORM_WIDE ? load64(rest->data, big_endian) : load32(rest->data, big_endian);
    *rest = (struct slice){rest->data + size, rest->size - size};
    if (form & FORM_HEX)
        return write_hex(at, bits);
    if ((form & FORM_SIGNED) && sign_extend(bits, size) < 0) {
        *at++ = '-';
        bits = 0 - (uint64_t)sign_extend(bits, size);
    }
    return write_decimal(at, bits);
}

static inline char *write_text(char *at, enum form form, struct slice *rest, bool big_endian)
{
    struct slice text;
    if (form == FORM_TERMINATED_TEXT) {
        const char *nul = memchr(rest->data, '\0', rest->size);
        if (!nul)
            return NULL;
        text = slice_between(rest->data, nul);
        *rest = slice_skip(*rest, text.size + 1);
    } else {
        if (rest->size < sizeof(uint16_t))
            return NULL;
        text = (struct slice){rest->data + sizeof(uint16_t), load16(rest->data, big_endian)};
        if (text.size >= TDFT_TEXT_CUT || text.size > rest->size - sizeof(uint16_t))
            return NULL;
        *rest = slice_skip(*rest, sizeof(uint16_t) + text.size);
    }
    return is_plain_text(text) ? mempcpy(at, text.data, text.size) : NULL;
}

bool shortcut_render(const struct shortcut *shortcut, struct slice payload, struct sink *out)
{
    const struct step *end = shortcut->steps + shortcut->count;
    bool big_endian = shortcut->big_endian;
    size_t most = shortcut->count * STEP_OUTPUT_LIMIT + payload.size;
    if (out->end - out->at < (ptrdiff_t)most && (!out->grow || sink_make_room(out, most) < most))
        return false;
    char *at = out->at;
    for (const struct step *step = shortcut->steps; at && step < end; step++) {
        enum form form = step->form;
        at = (char *)memcpy(at, step, sizeof *step) + step->literal_size;
        if (form & FORM_INTEGER)
            at = write_integer(at, form, &payload, big_endian);
        else if (form != FORM_NONE)
            at = write_text(at, form, &payload, big_endian);
    }
    if (!at || payload.size > 0)
        return false;
    out->at = at;
    return true;
}
