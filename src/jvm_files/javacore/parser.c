#include "jvm_files/javacore/parser.h"

const char *keep_text(struct parser *parser, struct slice text)
{
    return text.size > 0 ? arena_copy(&parser->javacore->arena, text) : NULL;
}

struct javacore_line keep_line(struct parser *parser, struct slice text)
{
    return (struct javacore_line){keep_text(parser, text), text.size > 0 ? parser->line : 0};
}

struct slice text_after(struct slice text, const char *mark)
{
    struct slice before;
    struct slice after = slice_of("");
    split_at_first(text, mark, &before, &after);
    return slice_trim_left(after);
}

uint64_t leading_decimal(struct slice text)
{
    char digits[32];
    size_t count = 0;
    for (size_t i = 0; i < text.size && count < sizeof digits; i++) {
        if (ascii_is_digit(text.data[i]))
            digits[count++] = text.data[i];
        else if (text.data[i] != ',')
            break;
    }
    uint64_t value;
    return slice_to_decimal((struct slice){digits, count}, &value) ? value : 0;
}

uint64_t leading_hex(struct slice text)
{
    char number[32] = "0x";
    slice_take_prefix(&text, "0x");
    uint64_t value;
    bool fits = slice_copy(number + 2, sizeof number - 2, slice_take_word(&text));
    return fits && slice_to_number(slice_of(number), &value) ? value : 0;
}
