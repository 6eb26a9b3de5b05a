/* How a value compares with the one in a trigger's condition. */
#ifndef TDFT_OPTIONS_COMPARING_H
#define TDFT_OPTIONS_COMPARING_H

#include "options/trigger.h"
#include "template/value.h"

#define ORDER_OF(a, b)                                                                             \
    ((a) < (b) ? ORDER_LESS : ((a) > (b) ? ORDER_GREATER : ((a) == (b) ? ORDER_EQUAL : 0)))

/* 0 where they cannot be compared. */
unsigned order_of_value(const struct condition *condition, const struct piece *piece,
                        const struct value *value);

#endif
