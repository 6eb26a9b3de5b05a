/* The destination `count`. */
#ifndef TDFT_RUNTIME_DESTINATIONS_COUNTERS_H
#define TDFT_RUNTIME_DESTINATIONS_COUNTERS_H

#include <stdint.h>

void counters_add(uint32_t record_id);
void counters_after_fork(void);

/* Writes utTrcCounters if anything was counted. Under the recorder's lock. */
void counters_write(void);

#endif
