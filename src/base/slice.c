#include "base/slice.h"

bool slice_equals(struct slice a, struct slice b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bool slice_equals_nocase(struct slice a, struct slice b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++) {
        if (ascii_lower(a.data[i]) != ascii_lower(b.data[i]))
            return false;
    }
    return true;
}

bool slice_is(struct slice text, const char *word)
{
    return slice_equals_nocase(text, slice_of(word));
}

bool slice_starts_with(struct slice text, const char *prefix)
{
    return slice_is(slice_first(text, strlen(prefix)), prefix);
}

bool slice_ends_with(struct slice text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && slice_is(slice_skip(text, text.size - size), suffix);
}

bool slice_contains(struct slice text, const char *part)
{
    for (; text.size > 0; text = slice_skip(text, 1)) {
        if (slice_starts_with(text, part))
            return true;
    }
    return false;
}

bool slice_is_identifier(struct slice text)
{
    if (text.size == 0 || ascii_is_digit(text.data[0]))
        return false;
    slice_take_word(&text);
    return text.size == 0;
}

static const char *const blanks[] = {" ", "\t", "\f", "\v", "\x1a", "\xc2\xa0", "\xef\xbb\xbf"};

size_t slice_blank_size(struct slice text)
{
    if (text.size == 0 || (text.data[0] > ' ' && text.data[0] <= '~'))
        return 0;
    for (size_t i = 0; i < COUNT_OF(blanks); i++) {
        if (slice_starts_with(text, blanks[i]))
            return strlen(blanks[i]);
    }
    return 0;
}

static size_t trailing_blank_size(struct slice text)
{
    for (size_t i = 0; i < COUNT_OF(blanks); i++) {
        if (slice_ends_with(text, blanks[i]))
            return strlen(blanks[i]);
    }
    return 0;
}

struct slice slice_trim_left(struct slice text)
{
    for (size_t blank; (blank = slice_blank_size(text)) > 0;)
        text = slice_skip(text, blank);
    return text;
}

struct slice slice_trim(struct slice text)
{
    text = slice_trim_left(text);
    for (size_t blank; (blank = trailing_blank_size(text)) > 0;)
        text.size -= blank;
    return text;
}

static struct slice take(struct slice *rest, size_t size)
{
    struct slice taken = slice_first(*rest, size);
    *rest = slice_skip(*rest, size);
    return taken;
}

bool slice_take_prefix(struct slice *rest, const char *prefix)
{
    if (!slice_starts_with(*rest, prefix))
        return false;
    take(rest, strlen(prefix));
    return true;
}

struct slice slice_take_until(struct slice *rest, char separator)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != separator)
        size++;
    struct slice taken = take(rest, size);
    take(rest, 1);
    return taken;
}

struct slice slice_take_line(struct slice *rest)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != '\n' && rest->data[size] != '\r')
        size++;
    struct slice line = take(rest, size);
    if (!slice_take_prefix(rest, "\r\n"))
        take(rest, 1);
    return line;
}

static struct slice take_while(struct slice *rest, bool (*wanted)(char))
{
    size_t size = 0;
    while (size < rest->size && wanted(rest->data[size]))
        size++;
    return take(rest, size);
}

struct slice slice_take_word(struct slice *rest)
{
    return take_while(rest, ascii_is_word);
}

struct slice slice_take_field(struct slice *rest)
{
    *rest = slice_trim_left(*rest);
    return slice_take_until(rest, ' ');
}

struct slice slice_take_digits(struct slice *rest)
{
    return take_while(rest, ascii_is_digit);
}

static bool to_number(struct slice text, unsigned base, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = ascii_lower(text.data[i]);
        unsigned digit = base;
        if (ascii_is_digit(c))
            digit = (unsigned)(c - '0');
        else if (c >= 'a' && c <= 'f')
            digit = (unsigned)(c - 'a') + 10;
        if (digit >= base || *value > (UINT64_MAX - digit) / base)
            return false;
        *value = *value * base + digit;
    }
    return text.size > 0;
}

bool slice_to_decimal(struct slice text, uint64_t *value)
{
    return to_number(text, 10, value);
}

bool slice_to_number(struct slice text, uint64_t *value)
{
    unsigned base = slice_take_prefix(&text, "0x") ? 16 : 10;
    return to_number(text, base, value);
}

bool slice_copy(char *destination, size_t capacity, struct slice text)
{
    struct slice kept = slice_first(text, capacity - 1);
    if (kept.size > 0)
        memcpy(destination, kept.data, kept.size);
    destination[kept.size] = '\0';
    return kept.size == text.size;
}

bool slice_lists(struct slice list, struct slice item)
{
    while (list.size > 0) {
        if (slice_equals_nocase(slice_take_until(&list, ','), item))
            return true;
    }
    return false;
}
