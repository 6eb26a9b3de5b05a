/* Whether the program is leaving from inside one of its signal handlers. */
#ifndef TDFT_PROBES_COMMON_OPEN_HANDLER_H
#define TDFT_PROBES_COMMON_OPEN_HANDLER_H

#include <signal.h>
#include <stdbool.h>

/* For each action that the program installs. Its handler may have reset it by the time it exits. */
void remember_handler(int number, sighandler_t handler, int flags);

/* Of the calling thread. `number` becomes 0 if it could be any of several signals. */
bool find_open_handler(int *number);

#endif
