/* ut_<module>.h and ut_<module>.c for programs that link libtdftrace. */
#ifndef TDFT_GEN_NATIVE_H
#define TDFT_GEN_NATIVE_H

#include "defs/module.h"

void put_native_header(struct sink *out, const struct module *module, bool usdt);
void put_native_source(struct sink *out, const struct module *module, bool usdt);

#endif
