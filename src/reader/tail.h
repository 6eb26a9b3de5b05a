/* Finding the parts that hold a trace's last events, by reading backwards from its end. */
#ifndef TDFT_READER_TAIL_H
#define TDFT_READER_TAIL_H

#include "reader/filter.h"

typedef VECTOR(struct stretch) stretch_list;

/* Shortens or empties stretches, without changing which events are the last that pass. */
void narrow_to_tail(stretch_list *stretches, struct sieve *sieve);

#endif
