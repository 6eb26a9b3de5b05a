#include "options/comparing.h"

static unsigned order_of_integer(const struct condition *condition, uint64_t bits, bool is_signed)
{
    bool is_negative = is_signed && (int64_t)bits < 0;
    uint64_t magnitude = is_negative ? 0 - bits : bits;
    if (condition->real != (condition->is_negative ? -1 : 1) * (double)condition->magnitude)
        return ORDER_OF((is_negative ? -1 : 1) * (double)magnitude, condition->real);
    if (is_negative != (condition->is_negative && condition->magnitude > 0))
        return is_negative ? ORDER_LESS : ORDER_GREATER;
    return is_negative ? ORDER_OF(condition->magnitude, magnitude)
                       : ORDER_OF(magnitude, condition->magnitude);
}

unsigned order_of_value(const struct condition *condition, const struct piece *piece,
                        const struct value *value)
{
    if (piece->storage == STORE_TEXT) {
        struct slice wanted = {condition->text, strnlen(condition->text, sizeof condition->text)};
        int order =
            memcmp(value->text.data, wanted.data, slice_first(wanted, value->text.size).size);
        return order ? ORDER_OF(order, 0) : ORDER_OF(value->text.size, wanted.size);
    }
    if (!condition->is_number)
        return piece->letter == 'c' ? ORDER_OF((char)value->bits, condition->text[0]) : 0;
    if (piece->storage == STORE_DOUBLE)
        return ORDER_OF(value->real, condition->real);
    return order_of_integer(condition, value->bits, piece->is_signed);
}
