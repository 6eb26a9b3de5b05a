/* run --probe */
#ifndef TDFT_CLI_PROBING_H
#define TDFT_CLI_PROBING_H

#include "cli/command.h"

/* Sets the environment so that programs started from now on are probed. */
enum status arrange_probes(const char *list);
/* After that, for a program whose functions are to be traced. */
enum status preload_runtime(void);

/* Whether the list was "jvm" alone, so that nothing is preloaded. */
bool probes_only_jvms(void);

/* Why a preloaded library cannot get into this executable; null if we see no reason. */
const char *obstacle_to_probing(const char *path);

/* After arrange_probes: says so if `mem` was chosen and this executable has its own malloc. */
void warn_of_own_allocator(const char *program, const char *path);

#endif
