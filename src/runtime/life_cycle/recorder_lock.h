/* The recorder's lock. It is part of the life cycle, since taking it first notices a fork. */
#ifndef TDFT_RUNTIME_LIFE_CYCLE_RECORDER_LOCK_H
#define TDFT_RUNTIME_LIFE_CYCLE_RECORDER_LOCK_H

#include "runtime/basics/guard.h"

/* Begins a guard and takes the lock on modules, metadata and configuration. */
void recorder_lock(struct guard *guard);
void recorder_unlock(const struct guard *guard);

#endif
