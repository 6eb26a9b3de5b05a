/*
 * Character sets in a static program. glibc would load its locales and converters from the host,
 * which may have none, or ones for another release.
 */
#include "standalone/replacing.h"

#include <errno.h>
#include <iconv.h>
#include <langinfo.h>
#include <locale.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

REPLACES(newlocale, refuse_locale);
REPLACES(nl_langinfo, describe_locale);
ORIGINAL(nl_langinfo, describe_c_locale);
REPLACES(iconv_open, open_converter);
REPLACES(iconv, convert);
REPLACES(iconv_close, close_converter);

enum {
    HIGH_SURROGATES = 0xd800,
    LOW_SURROGATES = 0xdc00,
    SURROGATE_BITS = 10,
    FIRST_OF_PAIRS = 0x10000
};

/* From UTF-16 to UTF-8, which is all that javacores need. */
struct converter {
    const char *from;
    size_t high_byte;
};

locale_t refuse_locale(int categories, const char *name, locale_t base)
{
    (void)categories;
    (void)name;
    (void)base;
    errno = ENOENT;
    return (locale_t)0;
}

/* libarchive keeps a name in UTF-8 only if that is the locale's character set. */
char *describe_locale(nl_item item)
{
    return item == CODESET ? "UTF-8" : describe_c_locale(item);
}

iconv_t open_converter(const char *to, const char *from)
{
    static struct converter converters[] = {{"UTF-16BE", 0}, {"UTF-16LE", 1}};
    for (size_t i = 0; i < sizeof converters / sizeof *converters; i++) {
        if (strcmp(to, "UTF-8") == 0 && strcmp(from, converters[i].from) == 0)
            return &converters[i];
    }
    errno = EINVAL;
    return (iconv_t)-1;
}

int close_converter(iconv_t converter)
{
    (void)converter;
    return 0;
}

static uint32_t unit_at(const struct converter *converter, const char *bytes)
{
    uint32_t high = (uint8_t)bytes[converter->high_byte];
    return high << 8 | (uint8_t)bytes[1 - converter->high_byte];
}

static bool is_among(uint32_t unit, uint32_t surrogates)
{
    return unit >> SURROGATE_BITS == surrogates >> SURROGATE_BITS;
}

/* Gives 0, or iconv's error for a character that is cut short or wrong. */
static int decode_utf16(const struct converter *converter, const char *bytes, size_t size,
                        uint32_t *character)
{
    if (size < 2)
        return EINVAL;
    *character = unit_at(converter, bytes);
    if (!is_among(*character, HIGH_SURROGATES))
        return is_among(*character, LOW_SURROGATES) ? EILSEQ : 0;
    if (size < 4)
        return EINVAL;
    uint32_t low = unit_at(converter, bytes + 2);
    if (!is_among(low, LOW_SURROGATES))
        return EILSEQ;
    uint32_t high_bits = (*character - HIGH_SURROGATES) << SURROGATE_BITS;
    *character = FIRST_OF_PAIRS + high_bits + (low - LOW_SURROGATES);
    return 0;
}

static size_t size_in_utf8(uint32_t character)
{
    if (character < 0x80)
        return 1;
    if (character < 0x800)
        return 2;
    return character < FIRST_OF_PAIRS ? 3 : 4;
}

static void encode_utf8(uint32_t character, char *bytes, size_t size)
{
    static const uint8_t first_bits[] = {[2] = 0xc0, [3] = 0xe0, [4] = 0xf0};
    for (size_t i = size - 1; i > 0; i--) {
        bytes[i] = (char)(0x80 | (character & 0x3f));
        character >>= 6;
    }
    bytes[0] = (char)(first_bits[size] | character);
}

size_t convert(iconv_t converter, char **in, size_t *left, char **out, size_t *room)
{
    while (in && *in && *left > 0) {
        uint32_t character = 0;
        int error = decode_utf16(converter, *in, *left, &character);
        size_t written = size_in_utf8(character);
        if (error || written > *room) {
            errno = error ? error : E2BIG;
            return (size_t)-1;
        }
        encode_utf8(character, *out, written);
        *out += written;
        *room -= written;
        size_t taken = character < FIRST_OF_PAIRS ? 2 : 4;
        *in += taken;
        *left -= taken;
    }
    return 0;
}
