/* Finds the libraries that were built or installed with this command. */
#ifndef TDFT_CLI_LIBRARIES_H
#define TDFT_CLI_LIBRARIES_H

#include "cli/command.h"
#include "cli/executables.h"

/* Within the folder of libraries. */
#define RUNTIME_PATH "libtdftrace.so.1"
#define PROBES_PATH "tdftrace/libtdftrace-probes.so"
#define AGENT_PATH "libtdftrace-jvm.so"

/*
 * The folder that has `library`, as a program's loader should be told it. The way there has none
 * of the `special` characters, apart from a $PLATFORM at its end.
 */
enum status spell_library_folder(const char *library, const char *special, char folder[PATH_MAX]);

/* False only if ours are known to be for another. */
bool has_libraries_for(enum c_library wanted);

#endif
