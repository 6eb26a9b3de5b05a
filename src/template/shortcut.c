#include "template/shortcut.h"

#include "base/digits.h"
#include "base/escape.h"
#include "base/inlining.h"
#include "base/vectors.h"

enum {
    LITERAL_LIMIT = 30,
    STEP_OUTPUT_LIMIT = LITERAL_LIMIT + sizeof "-9223372036854775808"
};

/* How a step's argument is stored and spelled. */
enum form {
    FORM_NONE,
    FORM_SIGNED_32,
    FORM_SIGNED_64,
    FORM_UNSIGNED_32,
    FORM_UNSIGNED_64,
    FORM_HEX_32,
    FORM_HEX_64,
    FORM_COUNTED_TEXT,
    FORM_TERMINATED_TEXT,
    FORM_UNSUPPORTED
};

/* Literal text, and then an argument. The whole step is copied, since a fixed size is fastest. */
struct step {
    char literal[LITERAL_LIMIT];
    uint8_t literal_size;
    uint8_t form;
};

struct shortcut {
    bool big_endian;
    bool is_for_json;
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
    bool is_wide = size == sizeof(uint64_t);
    switch (piece->letter) {
    case 'd':
    case 'i':
        return is_wide ? FORM_SIGNED_64 : FORM_SIGNED_32;
    case 'u':
        return is_wide ? FORM_UNSIGNED_64 : FORM_UNSIGNED_32;
    case 'x':
    case 'p':
        return is_wide ? FORM_HEX_64 : FORM_HEX_32;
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

static struct shortcut *compile(const struct piece *pieces, size_t count,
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

const struct shortcut *shortcut_compile(const struct piece *pieces, size_t count,
                                        const struct encoding *encoding, struct arena *arena)
{
    return compile(pieces, count, encoding, arena);
}

const struct shortcut *shortcut_compile_for_json(const struct piece *pieces, size_t count,
                                                 const struct encoding *encoding,
                                                 struct arena *arena)
{
    struct shortcut *shortcut = compile(pieces, count, encoding, arena);
    if (shortcut)
        shortcut->is_for_json = true;
    return shortcut;
}

/* Adding one makes DEL negative, like all that follow it. */
static inline signed16 need_escaping(bytes16 bytes, bool is_for_json)
{
    signed16 is_unprintable = (signed16)(bytes + 1) <= ' ';
    return is_for_json ? is_unprintable | (bytes == '"') | (bytes == '\\') : is_unprintable;
}

/* In whole steps, since a string's length cannot be predicted. Null if it needs escaping. */
ALWAYS_INLINE char *write_text(char *at, struct slice text, bool is_for_json)
{
    static const uint64_t ones_then_zeros[2 * SHORTCUT_SLACK / sizeof(uint64_t)] = {
        UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX,
        UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    words2 faults = {0};
    size_t done = 0;
    do {
        size_t surplus = text.size - done < SHORTCUT_SLACK ? done + SHORTCUT_SLACK - text.size : 0;
        const char *within = (const char *)ones_then_zeros + surplus;
#pragma GCC unroll 4
        for (size_t i = 0; i < SHORTCUT_SLACK; i += sizeof(bytes16)) {
            bytes16 bytes = load_bytes16(text.data + done + i);
            memcpy(at + done + i, &bytes, sizeof bytes);
            faults |= (words2)need_escaping(bytes, is_for_json) & (words2)load_bytes16(within + i);
        }
        done += SHORTCUT_SLACK;
    } while (done < text.size);
    return faults[0] | faults[1] ? NULL : at + text.size;
}

/* The take_ functions may pass the payload's end, which write_steps then notices. */

static inline uint32_t take_32(const char **from, bool big_endian)
{
    *from += sizeof(uint32_t);
    return load32(*from - sizeof(uint32_t), big_endian);
}

static inline uint64_t take_64(const char **from, bool big_endian)
{
    *from += sizeof(uint64_t);
    return load64(*from - sizeof(uint64_t), big_endian);
}

/* False if it is not all there, or was cut. */
static inline bool take_text(struct slice *text, enum form form, const char **from, const char *end,
                             bool big_endian)
{
    if (form == FORM_TERMINATED_TEXT) {
        *text = (struct slice){*from, strnlen(*from, (size_t)(end - *from))};
        *from = slice_end(*text) + 1;
        return *from <= end;
    }
    *text = (struct slice){*from + sizeof(uint16_t), load16(*from, big_endian)};
    if (text->size >= TDFT_TEXT_CUT || (ptrdiff_t)text->size > end - text->data)
        return false;
    *from = slice_end(*text);
    return true;
}

/* Null if the bytes do not fit, or need the general renderer. */
ALWAYS_INLINE char *write_steps(char *at, const struct shortcut *shortcut, struct slice payload,
                                bool big_endian, bool is_for_json)
{
    const struct step *last = shortcut->steps + shortcut->count;
    const char *from = payload.data;
    const char *end = slice_end(payload);
    for (const struct step *step = shortcut->steps; step < last; step++) {
        enum form form = step->form;
        at = (char *)memcpy(at, step, sizeof *step) + step->literal_size;
        struct slice text;
        switch (form) {
        case FORM_SIGNED_32:
            at = write_signed(at, (int32_t)take_32(&from, big_endian));
            break;
        case FORM_SIGNED_64:
            at = write_signed(at, (int64_t)take_64(&from, big_endian));
            break;
        case FORM_UNSIGNED_32:
            at = write_decimal(at, take_32(&from, big_endian));
            break;
        case FORM_UNSIGNED_64:
            at = write_decimal(at, take_64(&from, big_endian));
            break;
        case FORM_HEX_32:
            at = write_hex(at, take_32(&from, big_endian));
            break;
        case FORM_HEX_64:
            at = write_hex(at, take_64(&from, big_endian));
            break;
        case FORM_COUNTED_TEXT:
        case FORM_TERMINATED_TEXT:
            at = take_text(&text, form, &from, end, big_endian) ? write_text(at, text, is_for_json)
                                                                : NULL;
            if (!at)
                return NULL;
            break;
        default:
            break;
        }
        if (from > end)
            return NULL;
    }
    return from == end ? at : NULL;
}

/* How many bytes the steps may touch. */
static size_t room_for(const struct shortcut *shortcut, size_t payload_size)
{
    return shortcut->count * STEP_OUTPUT_LIMIT + payload_size + SHORTCUT_SLACK;
}

static inline bool has_room(struct sink *out, size_t size)
{
    return out->end - out->at >= (ptrdiff_t)size ||
           (out->grow && sink_make_room(out, size) == size);
}

bool shortcut_render_padded(const struct shortcut *shortcut, struct slice payload, struct sink *out)
{
    if (!has_room(out, room_for(shortcut, payload.size)))
        return false;
    /* The usual kinds get loops of their own. */
    char *end;
    if (shortcut->big_endian)
        end = write_steps(out->at, shortcut, payload, true, shortcut->is_for_json);
    else if (shortcut->is_for_json)
        end = write_steps(out->at, shortcut, payload, false, true);
    else
        end = write_steps(out->at, shortcut, payload, false, false);
    if (end)
        out->at = end;
    return end != NULL;
}

bool shortcut_render(const struct shortcut *shortcut, struct slice payload, struct sink *out)
{
    /* The payload gets its slack from a copy, beyond where the text can reach. */
    size_t room = room_for(shortcut, payload.size);
    if (!has_room(out, room + payload.size + SHORTCUT_SLACK))
        return false;
    payload.data = memcpy(out->at + room, payload.data, payload.size);
    memset(out->at + room + payload.size, 0, SHORTCUT_SLACK);
    return shortcut_render_padded(shortcut, payload, out);
}
