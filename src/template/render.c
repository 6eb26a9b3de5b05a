#include "template/render.h"

/* A conversion's flags, width and precision, with each * filled in. */
struct field {
    unsigned flags;
    size_t width;
    int precision;
};

static struct field field_of(const struct piece *piece, const struct value *value)
{
    struct field field = {.flags = piece->flags, .precision = piece->precision};
    int64_t width = piece->width == AMOUNT_NONE ? 0 : piece->width;
    if (piece->width == AMOUNT_STAR)
        width = value->width;
    if (width < 0) {
        field.flags |= FLAG_LEFT;
        width = -width;
    }
    field.width = (size_t)(width < TEMPLATE_WIDTH_LIMIT ? width : TEMPLATE_WIDTH_LIMIT);
    if (piece->precision == AMOUNT_STAR)
        field.precision = value->precision < 0 ? AMOUNT_NONE : value->precision;
    if (field.precision > TEMPLATE_WIDTH_LIMIT)
        field.precision = TEMPLATE_WIDTH_LIMIT;
    return field;
}

static void pad(struct sink *out, size_t start, struct field field)
{
    if (field.flags & FLAG_LEFT)
        sink_pad_right(out, start, field.width);
    else
        sink_pad_left(out, start, field.width, ' ');
}

static void put_digits(struct sink *out, char letter, uint64_t magnitude)
{
    size_t start = sink_size(out);
    if (letter == 'o') {
        for (int shift = (63 - __builtin_clzll(magnitude | 1)) / 3 * 3; shift >= 0; shift -= 3)
            sink_char(out, (char)('0' + (magnitude >> shift & 7)));
    } else if (letter == 'd' || letter == 'i' || letter == 'u') {
        sink_unsigned(out, magnitude);
    } else {
        sink_hex(out, magnitude);
    }
    for (size_t i = start; letter == 'X' && i < sink_size(out); i++)
        out->begin[i] = ascii_upper(out->begin[i]);
}

static const char *integer_prefix(const struct piece *piece, uint64_t bits)
{
    if (piece_is_pointer(piece))
        return piece->after_0x ? "" : "0x";
    if (piece->is_signed && (int64_t)bits < 0)
        return "-";
    if (piece->is_signed && (piece->flags & (FLAG_PLUS | FLAG_SPACE)))
        return piece->flags & FLAG_PLUS ? "+" : " ";
    if ((piece->flags & FLAG_ALTERNATE) && bits != 0 && ascii_lower(piece->letter) == 'x')
        return piece->letter == 'x' ? "0x" : "0X";
    return "";
}

static void spell_integer(struct sink *out, const struct piece *piece, uint64_t bits,
                          struct field field)
{
    size_t start = sink_size(out);
    const char *prefix = integer_prefix(piece, bits);
    size_t prefix_size = strlen(prefix);
    sink_text(out, prefix);
    size_t digits_start = sink_size(out);
    if (bits != 0 || field.precision != 0 || piece_is_pointer(piece))
        put_digits(out, piece->letter, *prefix == '-' ? 0 - bits : bits);
    size_t digits = sink_size(out) - digits_start;
    if (piece->letter == 'o' && (field.flags & FLAG_ALTERNATE) && (bits != 0 || digits == 0))
        sink_pad_left(out, digits_start, digits + 1, '0');
    if (field.precision != AMOUNT_NONE)
        sink_pad_left(out, digits_start, (size_t)field.precision, '0');
    else if ((field.flags & (FLAG_ZERO | FLAG_LEFT)) == FLAG_ZERO && field.width > prefix_size)
        sink_pad_left(out, digits_start, field.width - prefix_size, '0');
    pad(out, start, field);
}

static void spell_real(struct sink *out, char letter, double real, struct field field)
{
    char format[16] = "%";
    size_t size = 1;
    for (unsigned bit = 0; bit < 5; bit++) {
        if (field.flags & 1U << bit)
            format[size++] = "-+ #0"[bit];
    }
    memcpy(format + size, "*.*", 4);
    format[size + 3] = letter;
    sink_printf(out, format, (int)field.width, field.precision, real);
}

static void spell_text(struct sink *out, const struct value *value, struct field field)
{
    size_t start = sink_size(out);
    if (value->state == VALUE_NULL)
        sink_text(out, "(null)");
    else if (field.precision == AMOUNT_NONE)
        sink_put(out, value->text);
    else
        sink_put(out, slice_first(value->text, (size_t)field.precision));
    if (value->state == VALUE_CUT)
        sink_text(out, CUT_MARK);
    pad(out, start, field);
}

/* Nearly every conversion in real templates takes this path. */
static bool spell_plain(struct sink *out, const struct piece *piece, const struct value *value)
{
    switch (piece->letter) {
    case 'p':
        if (!piece->after_0x)
            sink_text(out, "0x");
        sink_hex(out, value->bits);
        return true;
    case 'd':
    case 'i':
        sink_signed(out, (int64_t)value->bits);
        return true;
    case 'u':
        sink_unsigned(out, value->bits);
        return true;
    case 'x':
        sink_hex(out, value->bits);
        return true;
    case 's':
        sink_put(out, value->text);
        return true;
    default:
        return false;
    }
}

void spell_as_printf(struct sink *out, const struct piece *piece, const struct value *value)
{
    if (piece->plain && value->state == VALUE_WHOLE && spell_plain(out, piece, value))
        return;
    if (value->state == VALUE_NOT_RECORDED || value->state == VALUE_MISSING) {
        sink_text(out, "???");
        return;
    }
    struct field field = field_of(piece, value);
    if (piece->storage == STORE_TEXT) {
        spell_text(out, value, field);
    } else if (piece->storage == STORE_DOUBLE) {
        spell_real(out, piece->letter, value->real, field);
    } else if (piece->letter == 'c') {
        size_t start = sink_size(out);
        sink_char(out, (char)value->bits);
        pad(out, start, field);
    } else {
        spell_integer(out, piece, value->bits, field);
    }
}

void render_pieces(struct sink *out, const struct piece *pieces, size_t count,
                   const struct value *values, dialect_fn *spell)
{
    for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
        sink_put(out, piece->literal);
        if (piece->storage != STORE_NOTHING)
            spell(out, piece, values++);
    }
}

void render_arguments(struct sink *out, struct slice format, const union tdft_argument *arguments,
                      const int32_t *sizes, uint32_t text_limit)
{
    size_t next = 0;
    for (struct piece piece; template_next(&format, &piece);) {
        struct value value = {.state = VALUE_NOT_RECORDED};
        if (arguments && piece.storage != STORE_NOTHING)
            next = value_from_arguments(&piece, arguments, sizes, next, text_limit, &value);
        render_pieces(out, &piece, 1, &value, spell_as_printf);
    }
}
