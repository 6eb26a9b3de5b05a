#include "template/template.h"

static unsigned take_flags(struct slice *rest)
{
    static const char letters[] = "-+ #0";
    unsigned flags = 0;
    for (const char *found;
         rest->size > 0 && rest->data[0] && (found = strchr(letters, rest->data[0]));) {
        flags |= 1U << (found - letters);
        *rest = slice_skip(*rest, 1);
    }
    return flags;
}

static int take_amount(struct slice *rest, int if_absent, struct piece *piece)
{
    if (slice_take_prefix(rest, "*"))
        return AMOUNT_STAR;
    struct slice digits = slice_take_digits(rest);
    uint64_t amount;
    if (digits.size == 0)
        return if_absent;
    if (slice_to_decimal(digits, &amount) && amount <= TEMPLATE_WIDTH_LIMIT)
        return (int)amount;
    piece->error = "a width or precision can be at most 32000";
    return if_absent;
}

static enum storage take_length(struct slice *rest, struct piece *piece)
{
    static const struct {
        const char *text;
        enum storage storage;
    } lengths[] = {
        {"hh", STORE_INT8}, {"h", STORE_INT16}, {"ll", STORE_INT64},  {"l", STORE_INT64},
        {"L", STORE_INT64}, {"j", STORE_INT64}, {"I64", STORE_INT64}, {"z", STORE_WORD},
        {"t", STORE_WORD},  {"P", STORE_WORD},
    };
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        struct slice length = slice_of(lengths[i].text);
        if (slice_equals(slice_first(*rest, length.size), length)) {
            piece->length = length;
            *rest = slice_skip(*rest, length.size);
            return lengths[i].storage;
        }
    }
    return STORE_INT32;
}

static bool is_one_of(char letter, const char *letters)
{
    return letter != '\0' && strchr(letters, letter);
}

static void classify(struct piece *piece, enum storage integer_storage)
{
    char letter = piece->letter;
    piece->is_signed = is_one_of(letter, "di");
    if (is_one_of(letter, "diouxX")) {
        piece->storage = integer_storage;
    } else if (is_one_of(letter, "eEfFgGaA")) {
        piece->storage = STORE_DOUBLE;
        if (piece->length.size > 0 && !slice_is(piece->length, "l"))
            piece->error = "a floating-point conversion takes no length but l or L";
    } else if (piece_is_pointer(piece)) {
        piece->storage = STORE_WORD;
    } else if (letter == 'C' || letter == 'R') {
        piece->storage = STORE_WORD;
        piece->code = letter == 'C' ? CODE_ADDRESS : CODE_RETURN;
        piece->letter = 'p';
    } else if (letter == 'K') {
        piece->code = CODE_STACK;
    } else if (letter == 'c') {
        piece->storage = STORE_INT8;
    } else if (letter == 's') {
        piece->storage = STORE_TEXT;
    } else if (letter == 'n') {
        piece->error = "%n writes to memory and cannot be traced; use %p for the address";
    } else if (letter == '$') {
        piece->error = "numbered arguments are not supported; list the conversions in order";
    } else {
        piece->error = "this is not a conversion; write %% for a percent sign";
    }
}

bool template_next(struct slice *rest, struct piece *piece)
{
    if (rest->size == 0)
        return false;
    const char *percent = memchr(rest->data, '%', rest->size);
    *piece = (struct piece){.literal = *rest, .length = slice_of(""), .conversion = slice_of("")};
    if (!percent) {
        *rest = slice_skip(*rest, rest->size);
        return true;
    }
    piece->literal = slice_between(rest->data, percent);
    *rest = slice_skip(*rest, piece->literal.size + 1);
    if (slice_take_prefix(rest, "%") || slice_take_prefix(rest, "0%")) {
        piece->literal.size++;
        return true;
    }
    piece->after_0x = slice_ends_with(piece->literal, "0x");
    piece->flags = take_flags(rest);
    piece->width = take_amount(rest, AMOUNT_NONE, piece);
    piece->precision = slice_take_prefix(rest, ".") ? take_amount(rest, 0, piece) : AMOUNT_NONE;
    piece->plain = !piece->flags && piece->width == AMOUNT_NONE && piece->precision == AMOUNT_NONE;
    enum storage integer_storage = take_length(rest, piece);
    if (rest->size > 0)
        piece->letter = rest->data[0];
    *rest = slice_skip(*rest, 1);
    piece->conversion = slice_between(percent, rest->data);
    classify(piece, integer_storage);
    if (piece->code == CODE_STACK && (rest->size > 0 || piece->conversion.size > 2))
        piece->error = "a stack is a bare %K at the very end of the template";
    if (piece->error) {
        piece->storage = STORE_NOTHING;
        piece->code = CODE_NONE;
        *rest = slice_skip(*rest, rest->size);
    }
    return true;
}

static bool drop_suffix(struct slice *text, const char *suffix)
{
    if (!slice_ends_with(*text, suffix))
        return false;
    text->size -= strlen(suffix);
    return true;
}

struct slice piece_label(const struct piece *piece)
{
    struct slice text = piece->literal;
    if (!drop_suffix(&text, "0x") && !drop_suffix(&text, "\\\"") && !drop_suffix(&text, "\""))
        drop_suffix(&text, "'");
    while (drop_suffix(&text, " "))
        continue;
    /* "Class::%s" is a scope and not a label. */
    if (slice_ends_with(text, "::") || (!drop_suffix(&text, "=") && !drop_suffix(&text, ":")))
        return slice_of("");
    while (drop_suffix(&text, " "))
        continue;
    size_t start = text.size;
    while (start > 0 && ascii_is_word(text.data[start - 1]))
        start--;
    struct slice word = slice_skip(text, start);
    return slice_is_identifier(word) ? word : slice_of("");
}

/* The N of "aN", or 0. */
static uint64_t position_in_name(struct slice name)
{
    uint64_t position;
    return slice_take_prefix(&name, "a") && slice_to_decimal(name, &position) ? position : 0;
}

static size_t collect_labels(struct slice format, struct slice labels[TEMPLATE_ARGUMENT_LIMIT])
{
    size_t count = 0;
    for (struct piece piece; count < TEMPLATE_ARGUMENT_LIMIT && template_next(&format, &piece);) {
        if (piece.storage == STORE_NOTHING)
            continue;
        struct slice label = piece_label(&piece);
        /* aN belongs to argument N, so that no two arguments can end up with one name. */
        uint64_t position = position_in_name(label);
        bool taken = position != 0 && position != count + 1;
        for (size_t i = 0; i < count; i++)
            taken = taken || slice_equals(labels[i], label);
        labels[count++] = taken ? slice_of("") : label;
    }
    return count;
}

void template_argument_name(struct slice format, size_t index, struct sink *name)
{
    struct slice labels[TEMPLATE_ARGUMENT_LIMIT];
    if (index < collect_labels(format, labels) && labels[index].size > 0) {
        sink_put(name, labels[index]);
    } else {
        sink_char(name, 'a');
        sink_unsigned(name, index + 1);
    }
}

int template_find_argument(struct slice format, struct slice name)
{
    struct slice labels[TEMPLATE_ARGUMENT_LIMIT];
    size_t count = collect_labels(format, labels);
    for (size_t i = 0; i < count; i++) {
        if (slice_equals(labels[i], name) || position_in_name(name) == i + 1)
            return (int)i;
    }
    return -1;
}
