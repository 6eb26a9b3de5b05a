#include "runtime/destinations/encode.h"

#include <tdftrace/cxx_strings.h>

static size_t fixed_size(char letter)
{
    switch (letter) {
    case 'b':
        return 1;
    case 'h':
    case 's':
        return 2;
    case 'i':
        return 4;
    case 'z':
    case 'c':
        return sizeof(void *);
    case 'n':
    case 'k':
        return 0;
    default:
        return 8;
    }
}

/* Returns the number of strings. */
static size_t measure(struct encoded_arguments *encoded, uint32_t text_limit)
{
    size_t strings = 0;
    int32_t precision = -1;
    encoded->size = encoded->stacked.stack_number ? sizeof encoded->stacked : 0;
    encoded->stack_size = 0;
    for (size_t i = 0; encoded->signature[i]; i++) {
        char letter = encoded->signature[i];
        encoded->size += fixed_size(letter);
        if (letter == 's') {
            const char *bytes = encoded->arguments[i].text;
            int32_t size = encoded->sizes ? encoded->sizes[i] : -1;
            struct tdft_text text =
                size >= 0 ? tdft_measure_sized(bytes, (size_t)size, text_limit)
                          : text_measure(bytes, precision, text_limit, encoded->keeps_nuls);
            encoded->tags[strings++] = text.tag;
            encoded->size += text.size;
        } else if (letter == 'k' && encoded->arguments[i].text && precision > 0) {
            size_t frames = precision < STACK_FRAME_LIMIT ? (size_t)precision : STACK_FRAME_LIMIT;
            encoded->size += encoded->stack_size = frames * sizeof(void *);
        }
        precision = letter == 'n' ? (int32_t)encoded->arguments[i].integer : -1;
    }
    return strings;
}

void arguments_measure(struct encoded_arguments *encoded, const char *signature,
                       const union tdft_argument *arguments, uint32_t text_limit)
{
    const size_t room_for_strings = TDFT_RECORD_LIMIT - 20 * TEMPLATE_ARGUMENT_LIMIT;
    encoded->signature = signature;
    encoded->arguments = arguments;
    size_t strings = measure(encoded, text_limit);
    if (strings > 0 && encoded->size + TDFT_RECORD_HEADER_SIZE > TDFT_RECORD_LIMIT)
        measure(encoded, (uint32_t)((room_for_strings - encoded->stack_size) / strings));
}

void arguments_write(const struct encoded_arguments *encoded, struct tdft_record *record)
{
    if (encoded->stacked.stack_number)
        tdft_put(record, &encoded->stacked, sizeof encoded->stacked);
    const uint16_t *tags = encoded->tags;
    const union tdft_argument *argument = encoded->arguments;
    for (const char *letter = encoded->signature; *letter; letter++, argument++) {
        size_t size = fixed_size(*letter);
        if (*letter == 's') {
            uint16_t tag = *tags++;
            tdft_put_text(record, (struct tdft_text){
                                      argument->text,
                                      tag == TDFT_TEXT_NULL ? 0 : tag & (TDFT_TEXT_CUT - 1U), tag});
        } else if (size == sizeof(uint64_t)) {
            tdft_put(record, argument, sizeof(uint64_t));
        } else if (size == sizeof(uint32_t)) {
            tdft_put(record, argument, sizeof(uint32_t));
        } else if (*letter == 'k') {
            tdft_put_bytes(record, argument->text, encoded->stack_size);
        } else {
            tdft_put(record, argument, size);
        }
    }
}
