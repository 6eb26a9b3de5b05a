/* The names of functions, from the files of loaded objects. Under the recorder's lock. */
#ifndef TDFT_RUNTIME_FUNCTIONS_OBJECT_SYMBOLS_H
#define TDFT_RUNTIME_FUNCTIONS_OBJECT_SYMBOLS_H

#include "loader/loaded_object.h"

/* The symbol of the function that starts here, or an empty one. Valid until the next call. */
struct slice function_symbol(const struct loaded_object *object, uintptr_t address);

#endif
