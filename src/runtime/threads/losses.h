/* Dropped events wait in the file's header until their thread can record that it lost them. */
#ifndef TDFT_RUNTIME_THREADS_LOSSES_H
#define TDFT_RUNTIME_THREADS_LOSSES_H

#include <stdint.h>

void losses_count_one(void);

/* The calling thread's unreported count. */
uint64_t losses_pending(void);

/* That many are now in a record. */
void losses_reported(uint64_t count);

#endif
