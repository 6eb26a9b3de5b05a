/* Quantities as people read them. */
#ifndef TDFT_BASE_UNITS_H
#define TDFT_BASE_UNITS_H

#include "base/sink.h"

void put_grouped(struct sink *out, uint64_t count); /* 1,048,584 */
void put_duration(struct sink *out, double ns);     /* 552.35 ms */
void put_byte_size(struct sink *out, double bytes); /* 1.5 MiB */

/* With 'e' or 'g', the fewest digits that read back as the same finite value. */
void put_shortest_real(struct sink *out, char letter, double real);

#endif
