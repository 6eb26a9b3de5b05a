/* run --probe */
#ifndef TDFT_CLI_PROBING_H
#define TDFT_CLI_PROBING_H

#include "cli/command.h"

enum status choose_probes(const char *list);
/*
 * Sets the environment so that the program at `path` and its children load the chosen probes, or
 * the runtime alone to trace functions. It stays as it is if foreign_c_library has an answer.
 */
enum status arrange_libraries(const char *path, bool traces_functions);

/* Whether the list was "jvm" alone, so that nothing is preloaded. */
bool probes_only_jvms(void);

/* Why a preloaded library cannot get into this executable; null if we see no reason. */
const char *obstacle_to_probing(const char *path);
/* The one such reason that also keeps out the agent: we have no libraries for its C library. */
const char *foreign_c_library(const char *path);

/* After choose_probes: says so if `mem` was chosen and this executable has its own malloc. */
void warn_of_own_allocator(const char *program, const char *path);

#endif
