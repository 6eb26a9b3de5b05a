#include "gen/parameters.h"

static size_t highest_condition_parameter(struct slice condition)
{
    size_t highest = 0;
    while (condition.size > 0) {
        struct slice word = slice_take_word(&condition);
        uint64_t number;
        if (word.size == 0)
            condition = slice_skip(condition, 1);
        else if (word.data[0] == 'P' && slice_to_decimal(slice_skip(word, 1), &number) &&
                 number > highest && number <= TEMPLATE_ARGUMENT_LIMIT)
            highest = (size_t)number;
    }
    return highest;
}

static struct parameter value_parameter(const struct piece *piece)
{
    static const struct parameter by_storage[] = {
        [STORE_INT8] = {.letter = 'b', .check = "INT", .cast = "(uint8_t)"},
        [STORE_INT16] = {.letter = 'h', .check = "INT", .cast = "(uint16_t)"},
        [STORE_INT32] = {.letter = 'i', .check = "INT", .cast = "(uint32_t)"},
        [STORE_INT64] = {.letter = 'l', .check = "INT64", .cast = "(uint64_t)"},
        [STORE_WORD] = {.letter = 'z', .check = "WORD", .cast = "(uintptr_t)"},
        [STORE_DOUBLE] = {.letter = 'd', .check = "REAL", .cast = "(double)"},
        [STORE_TEXT] = {.letter = 's', .check = "TEXT", .cast = "(const char *)"},
    };
    struct parameter parameter = by_storage[piece->storage];
    if (piece->code != CODE_NONE)
        parameter.letter = 'c';
    if (piece_is_pointer(piece))
        parameter.check = "POINTER";
    else if (piece->storage == STORE_INT64 && slice_equals(piece->length, slice_of("l")))
        parameter.check = "WORD";
    return parameter;
}

static void add(struct parameters *parameters, struct parameter parameter,
                const struct piece *piece, int constant)
{
    parameter.conversion = piece->conversion;
    parameter.constant = constant;
    parameters->macro_count += constant == AMOUNT_NONE;
    parameters->signature[parameters->count] = parameter.letter;
    parameters->items[parameters->count++] = parameter;
}

void parameters_of(const struct module *module, size_t id, struct parameters *parameters)
{
    static const struct parameter amount = {.letter = 'i', .check = "INT", .cast = "(uint32_t)"};
    /* Lengths come from strlen as often as from an int. */
    static const struct parameter bound = {.letter = 'n', .check = "WORD", .cast = "(int32_t)"};
    static const struct parameter stack = {
        .letter = 'k', .check = "POINTER", .cast = "(const void *)"};
    const struct tdft_definition *definition = &module->definitions.items[id];
    parameters->count = parameters->macro_count = 0;
    parameters->last_takes_commas = false;
    struct slice format = slice_of(definition->format);
    if (definition->type == TYPE_ASSERT) {
        parameters->macro_count =
            highest_condition_parameter(slice_of(module->details.items[id].condition));
        format.size = 0;
    }
    for (struct piece piece; template_next(&format, &piece);) {
        /* The count comes first, as it does for %.*s. */
        if (piece.code == CODE_STACK) {
            add(parameters, bound, &piece, AMOUNT_NONE);
            add(parameters, stack, &piece, AMOUNT_NONE);
        }
        if (piece.storage == STORE_NOTHING)
            continue;
        if (piece.width == AMOUNT_STAR)
            add(parameters, amount, &piece, AMOUNT_NONE);
        if (piece.precision == AMOUNT_STAR)
            add(parameters, piece.storage == STORE_TEXT ? bound : amount, &piece, AMOUNT_NONE);
        else if (piece.precision != AMOUNT_NONE && piece.storage == STORE_TEXT)
            add(parameters, bound, &piece, piece.precision);
        add(parameters, value_parameter(&piece), &piece, AMOUNT_NONE);
    }
    parameters->signature[parameters->count] = '\0';
}
