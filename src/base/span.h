/* Borrowed runs of bytes. Letter case is ASCII's, whatever the host's locale. */
#ifndef TDFT_BASE_SPAN_H
#define TDFT_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The two arguments that "%.*s" needs. */
#define SPAN_ARGS(text) (int)(text).size, (text).data

struct span {
    const char *data;
    size_t size;
};

static inline struct span span_of(const char *text)
{
    return (struct span){text ? text : "", text ? strlen(text) : 0};
}

static inline struct span span_between(const char *begin, const char *end)
{
    return (struct span){begin, (size_t)(end - begin)};
}

static inline const char *span_end(struct span text)
{
    return text.data + text.size;
}

static inline struct span span_skip(struct span text, size_t count)
{
    size_t skipped = count < text.size ? count : text.size;
    return (struct span){text.data + skipped, text.size - skipped};
}

static inline struct span span_first(struct span text, size_t count)
{
    return (struct span){text.data, count < text.size ? count : text.size};
}

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline char ascii_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

/* A character of a C identifier. */
static inline bool ascii_is_word(char c)
{
    return ascii_is_digit(c) || c == '_' || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

bool span_equals(struct span a, struct span b);
bool span_equals_nocase(struct span a, struct span b);

/* These four ignore letter case. */
bool span_is(struct span text, const char *word);
bool span_starts_with(struct span text, const char *prefix);
bool span_ends_with(struct span text, const char *suffix);
bool span_contains(struct span text, const char *part);

bool span_is_identifier(struct span text);

/* Bytes in the leading blank, or 0. No-break spaces and byte order marks count as blanks. */
size_t span_blank_size(struct span text);
struct span span_trim_left(struct span text);
struct span span_trim(struct span text);

/* Whether a list with commas has this item, in any letter case. */
bool span_lists(struct span list, struct span item);

/* These remove something from the front of `rest` and return it. */
bool span_take_prefix(struct span *rest, const char *prefix);
struct span span_take_until(struct span *rest, char separator); /* drops the separator */
struct span span_take_line(struct span *rest);                  /* ends at LF, CR or CRLF */
struct span span_take_word(struct span *rest);
struct span span_take_digits(struct span *rest);

/* The whole text must be a number that fits. */
bool span_to_decimal(struct span text, uint64_t *value);
bool span_to_number(struct span text, uint64_t *value); /* decimal, or hexadecimal after 0x */

/* Copies with a NUL. Returns false if it had to cut. */
bool span_copy(char *destination, size_t capacity, struct span text);

#endif
