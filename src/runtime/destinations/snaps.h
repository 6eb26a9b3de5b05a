/* Snaps that the process takes of itself. */
#ifndef TDFT_RUNTIME_DESTINATIONS_SNAPS_H
#define TDFT_RUNTIME_DESTINATIONS_SNAPS_H

#include <stdbool.h>

void snap_and_say_so(void);

/* A null path takes the next default name. False, with errno, on failure. */
bool snap_quietly(const char *path);

#endif
