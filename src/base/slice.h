/* Borrowed runs of bytes. Letter case is ASCII's, whatever the host's locale. */
#ifndef TDFT_BASE_SLICE_H
#define TDFT_BASE_SLICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The two arguments that "%.*s" needs. */
#define SLICE_ARGS(text) (int)(text).size, (text).data
#define BYTES_OF(object) ((struct slice){(const char *)&(object), sizeof(object)})

struct slice {
    const char *data;
    size_t size;
};

static inline struct slice slice_of(const char *text)
{
    return (struct slice){text ? text : "", text ? strlen(text) : 0};
}

static inline struct slice slice_between(const char *begin, const char *end)
{
    return (struct slice){begin, (size_t)(end - begin)};
}

static inline const char *slice_end(struct slice text)
{
    return text.data + text.size;
}

static inline struct slice slice_skip(struct slice text, size_t count)
{
    size_t skipped = count < text.size ? count : text.size;
    return (struct slice){text.data + skipped, text.size - skipped};
}

static inline struct slice slice_first(struct slice text, size_t count)
{
    return (struct slice){text.data, count < text.size ? count : text.size};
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

bool slice_equals(struct slice a, struct slice b);
bool slice_equals_nocase(struct slice a, struct slice b);

/* These four ignore letter case. */
bool slice_is(struct slice text, const char *word);
bool slice_starts_with(struct slice text, const char *prefix);
bool slice_ends_with(struct slice text, const char *suffix);
bool slice_contains(struct slice text, const char *part);

bool slice_is_identifier(struct slice text);

/* Bytes in the leading blank, or 0. No-break spaces and byte order marks count as blanks. */
size_t slice_blank_size(struct slice text);
struct slice slice_trim_left(struct slice text);
struct slice slice_trim(struct slice text);

/* Whether a list with commas has this item, in any letter case. */
bool slice_lists(struct slice list, struct slice item);

/* These remove something from the front of `rest` and return it. */
bool slice_take_prefix(struct slice *rest, const char *prefix);
struct slice slice_take_until(struct slice *rest, char separator); /* drops the separator */
struct slice slice_take_line(struct slice *rest);                  /* ends at LF, CR or CRLF */
struct slice slice_take_word(struct slice *rest);
struct slice slice_take_field(struct slice *rest); /* as spaces separate them */
struct slice slice_take_digits(struct slice *rest);

/* The whole text must be a number that fits. */
bool slice_to_decimal(struct slice text, uint64_t *value);
bool slice_to_number(struct slice text, uint64_t *value); /* decimal, or hexadecimal after 0x */

/* Copies with a NUL. Returns false if it had to cut. */
bool slice_copy(char *destination, size_t capacity, struct slice text);

#endif
