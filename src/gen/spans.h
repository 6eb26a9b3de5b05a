/* Which Exit ends the TDFT_SCOPE of each Entry. */
#ifndef TDFT_GEN_SPANS_H
#define TDFT_GEN_SPANS_H

#include "defs/module.h"

/*
 * By id: one more than the id of that Exit, for an Entry and for all of its Exits; else 0.
 * The caller frees it.
 */
uint16_t *find_span_ends(const struct module *module);

#endif
