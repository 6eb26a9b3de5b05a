/* Snaps that the process takes of itself. */
#ifndef TDFT_RUNTIME_SNAPS_H
#define TDFT_RUNTIME_SNAPS_H

void snap_and_say_so(void);

#endif
