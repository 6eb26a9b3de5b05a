/* The command line that tracegen and tracemerge share. */
#ifndef TDFT_COMPAT_BUILD_TOOLS_ARGUMENTS_H
#define TDFT_COMPAT_BUILD_TOOLS_ARGUMENTS_H

#include "defs/catalog.h"

enum {
    BUILD_TOOL_FAILED = 255
};

struct build_arguments {
    path_list inputs;
    long threshold;
    long major_version;
    long minor_version;
    bool writes_to_current_folder;
    bool writes_sources;
    bool forces;
    bool warnings_are_errors;
    bool stat_errors_are_fatal;
    bool is_verbose;
};

/* Finds the inputs that end in `ending`. Exits after help or an error. */
void parse_build_arguments(int argc, char **argv, const char *ending,
                           struct build_arguments *arguments);

#endif
