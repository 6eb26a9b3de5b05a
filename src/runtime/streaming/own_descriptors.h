/*
 * With a table of its own, the program can neither close a thread's files nor have its own kept
 * open.
 */
#ifndef TDFT_RUNTIME_STREAMING_OWN_DESCRIPTORS_H
#define TDFT_RUNTIME_STREAMING_OWN_DESCRIPTORS_H

#include <stdbool.h>

/* Gives the calling thread an empty table. False if it still shares the program's. */
bool take_own_descriptors(void);

#endif
