/* A demangled name in the form that the patterns of methods= are matched against. */
#ifndef TDFT_ANALYSIS_PLAIN_NAME_H
#define TDFT_ANALYSIS_PLAIN_NAME_H

#include "base/sink.h"

/* Such as "net::twice" for "int net::twice<int>(int)". `out` must be empty. */
void put_plain_name(struct sink *out, struct slice demangled);

#endif
