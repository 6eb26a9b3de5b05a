/* Events as lines on stderr, laid out as OpenJ9 does. */
#ifndef TDFT_RUNTIME_PRINT_H
#define TDFT_RUNTIME_PRINT_H

#include "base/sink.h"
#include "runtime/hit.h"

void print_failed_assertion(const struct hit *hit);

#endif
