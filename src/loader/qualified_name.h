/*
 * A function's name from its symbol. Nothing here allocates, as the C++ library's demangler does.
 */
#ifndef TDFT_LOADER_QUALIFIED_NAME_H
#define TDFT_LOADER_QUALIFIED_NAME_H

#include "base/sink.h"

/*
 * Such as "net::Parser::feed": no template arguments, parameters or compiler's suffix. Of a symbol
 * that it cannot follow to the end, it gives the part before.
 */
void put_qualified_name(struct sink *out, struct slice symbol);

#endif
