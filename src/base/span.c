#include "base/span.h"

bool span_equals(struct span a, struct span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bool span_equals_nocase(struct span a, struct span b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++) {
        if (ascii_lower(a.data[i]) != ascii_lower(b.data[i]))
            return false;
    }
    return true;
}

bool span_is(struct span text, const char *word)
{
    return span_equals_nocase(text, span_of(word));
}

bool span_starts_with(struct span text, const char *prefix)
{
    return span_is(span_first(text, strlen(prefix)), prefix);
}

bool span_ends_with(struct span text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && span_is(span_skip(text, text.size - size), suffix);
}

bool span_contains(struct span text, const char *part)
{
    for (; text.size > 0; text = span_skip(text, 1)) {
        if (span_starts_with(text, part))
            return true;
    }
    return false;
}

bool span_is_identifier(struct span text)
{
    if (text.size == 0 || ascii_is_digit(text.data[0]))
        return false;
    span_take_word(&text);
    return text.size == 0;
}

static const char *const blanks[] = {" ", "\t", "\f", "\v", "\x1a", "\xc2\xa0", "\xef\xbb\xbf"};

size_t span_blank_size(struct span text)
{
    if (text.size == 0 || (text.data[0] > ' ' && text.data[0] <= '~'))
        return 0;
    for (size_t i = 0; i < COUNT_OF(blanks); i++) {
        if (span_starts_with(text, blanks[i]))
            return strlen(blanks[i]);
    }
    return 0;
}

static size_t trailing_blank_size(struct span text)
{
    for (size_t i = 0; i < COUNT_OF(blanks); i++) {
        if (span_ends_with(text, blanks[i]))
            return strlen(blanks[i]);
    }
    return 0;
}

struct span span_trim_left(struct span text)
{
    for (size_t blank; (blank = span_blank_size(text)) > 0;)
        text = span_skip(text, blank);
    return text;
}

struct span span_trim(struct span text)
{
    text = span_trim_left(text);
    for (size_t blank; (blank = trailing_blank_size(text)) > 0;)
        text.size -= blank;
    return text;
}

static struct span take(struct span *rest, size_t size)
{
    struct span taken = span_first(*rest, size);
    *rest = span_skip(*rest, size);
    return taken;
}

bool span_take_prefix(struct span *rest, const char *prefix)
{
    if (!span_starts_with(*rest, prefix))
        return false;
    take(rest, strlen(prefix));
    return true;
}

struct span span_take_until(struct span *rest, char separator)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != separator)
        size++;
    struct span taken = take(rest, size);
    take(rest, 1);
    return taken;
}

struct span span_take_line(struct span *rest)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != '\n' && rest->data[size] != '\r')
        size++;
    struct span line = take(rest, size);
    if (!span_take_prefix(rest, "\r\n"))
        take(rest, 1);
    return line;
}

static struct span take_while(struct span *rest, bool (*wanted)(char))
{
    size_t size = 0;
    while (size < rest->size && wanted(rest->data[size]))
        size++;
    return take(rest, size);
}

struct span span_take_word(struct span *rest)
{
    return take_while(rest, ascii_is_word);
}

struct span span_take_digits(struct span *rest)
{
    return take_while(rest, ascii_is_digit);
}

static bool to_number(struct span text, unsigned base, uint64_t *value)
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

bool span_to_decimal(struct span text, uint64_t *value)
{
    return to_number(text, 10, value);
}

bool span_to_number(struct span text, uint64_t *value)
{
    unsigned base = span_take_prefix(&text, "0x") ? 16 : 10;
    return to_number(text, base, value);
}

bool span_copy(char *destination, size_t capacity, struct span text)
{
    struct span kept = span_first(text, capacity - 1);
    if (kept.size > 0)
        memcpy(destination, kept.data, kept.size);
    destination[kept.size] = '\0';
    return kept.size == text.size;
}

bool span_lists(struct span list, struct span item)
{
    while (list.size > 0) {
        if (span_equals_nocase(span_take_until(&list, ','), item))
            return true;
    }
    return false;
}
