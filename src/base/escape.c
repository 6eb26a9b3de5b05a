#include "base/escape.h"

#include "base/bytes.h"

/* How many bytes at the front could begin a character (Unicode's table 3-7), out of `needed`. */
static size_t valid_prefix(struct slice text, size_t *needed)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    uint8_t lead = bytes[0];
    *needed = 1;
    if (lead < 0x80)
        return 1;
    if (lead < 0xc2 || lead > 0xf4)
        return 0;
    *needed = 2 + (size_t)(lead >= 0xe0) + (size_t)(lead >= 0xf0);
    uint8_t low = lead == 0xe0 ? 0xa0 : (lead == 0xf0 ? 0x90 : 0x80);
    uint8_t high = lead == 0xed ? 0x9f : (lead == 0xf4 ? 0x8f : 0xbf);
    size_t size = 1;
    for (; size < *needed && size < text.size && bytes[size] >= low && bytes[size] <= high;
         size++) {
        low = 0x80;
        high = 0xbf;
    }
    return size;
}

size_t utf8_character(struct slice text, uint32_t *code)
{
    size_t size;
    if (text.size == 0 || valid_prefix(text, &size) != size)
        return 0;
    *code = (uint8_t)text.data[0] & (size == 1 ? 0x7fU : 0xffU >> (size + 1));
    for (size_t i = 1; i < size; i++)
        *code = *code << 6 | ((uint8_t)text.data[i] & 0x3fU);
    return size;
}

/* Sets the top bit of some byte if any of the eight is outside ' ' to '~'. */
static uint64_t unprintable_bits(const char *bytes)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t word = load64(bytes, false);
    return ((word - ones * ' ') | (word + ones) | word) & ones * 0x80;
}

bool is_plain_text(struct slice text)
{
    if (text.size < 8) {
        char padded[8];
        memset(padded, ' ', sizeof padded);
        memcpy(padded, text.data, text.size);
        return unprintable_bits(padded) == 0;
    }
    uint64_t found = unprintable_bits(slice_end(text) - 8);
    for (size_t i = 0; i + 8 < text.size; i += 8)
        found |= unprintable_bits(text.data + i);
    return found == 0;
}

static bool moves_text(uint32_t code)
{
    return (code >= 0x80 && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void put_code(struct sink *out, const char *prefix, uint32_t code, size_t digits)
{
    sink_text(out, prefix);
    size_t start = sink_size(out);
    sink_hex(out, code);
    sink_pad_left(out, start, digits, '0');
}

void escape_for_terminal(struct sink *out, struct slice text)
{
    while (text.size > 0) {
        uint32_t code = 0;
        size_t size = utf8_character(text, &code);
        if (code == '\n')
            sink_text(out, "\\n");
        else if (code == '\r')
            sink_text(out, "\\r");
        else if (code == '\t')
            sink_text(out, "\\t");
        else if (code < ' ' || code == 0x7f)
            put_code(out, "\\x", (uint8_t)text.data[0], 2);
        else if (moves_text(code))
            put_code(out, "\\u", code, 4);
        else
            sink_bytes(out, text.data, size);
        text = slice_skip(text, size ? size : 1);
    }
}

void escape_lines_for_terminal(struct sink *out, struct slice text)
{
    for (struct slice rest = text; rest.size > 0;) {
        struct slice line = slice_take_until(&rest, '\n');
        escape_for_terminal(out, line);
        if (slice_end(line) < slice_end(text))
            sink_char(out, '\n');
    }
}

void escape_json_for_terminal(struct sink *out, struct slice json)
{
    size_t copied = 0;
    for (size_t i = 0; i < json.size; i++) {
        if ((uint8_t)json.data[i] < 0x7f)
            continue;
        uint32_t code = 0;
        size_t size = utf8_character(slice_skip(json, i), &code);
        if (code == 0x7f || moves_text(code)) {
            sink_bytes(out, json.data + copied, i - copied);
            put_code(out, "\\u", code, 4);
            copied = i + size;
        }
    }
    sink_put(out, slice_skip(json, copied));
}

size_t terminal_width(struct slice text, size_t limit)
{
    size_t width = 0;
    for (size_t i = 0; i < text.size && width < limit; i++)
        width += (text.data[i] & 0xc0) != 0x80;
    return width;
}

void repair_utf8(struct sink *out, struct slice text)
{
    if (is_plain_text(text)) {
        sink_put(out, text);
        return;
    }
    while (text.size > 0) {
        size_t needed;
        size_t size = valid_prefix(text, &needed);
        if (size == needed)
            sink_bytes(out, text.data, size);
        else
            sink_text(out, "\xef\xbf\xbd");
        text = slice_skip(text, size ? size : 1);
    }
}
