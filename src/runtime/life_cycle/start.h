/* The recorder starts when it is first needed. */
#ifndef TDFT_RUNTIME_LIFE_CYCLE_START_H
#define TDFT_RUNTIME_LIFE_CYCLE_START_H

#include <tdftrace/generated.h>

/* Starts the recorder if need be, also in a forked child. False if it cannot record. */
bool recorder_ready(void);

/* Like tdft_module_load, but safe in a handler or an allocator, since it starts no thread. */
void recorder_add_module(struct tdft_module *module);

/* Starts the collector and the drain thread, if there is a stream. In a guard, but no handler. */
void recorder_start_helpers(void);

#endif
