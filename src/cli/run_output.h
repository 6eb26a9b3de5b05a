/* Completing the files of `tdftrace run -o`, and saying what they lack. */
#ifndef TDFT_CLI_RUN_OUTPUT_H
#define TDFT_CLI_RUN_OUTPUT_H

#include "live/child.h"
#include "live/collecting.h"
#include "live/found_files.h"

struct run_output {
    const char *path;
    uint64_t token;
    const struct child *child;
    const found_files *recorders;
    struct collection collection;
};

/* False if no process even tried to record. */
bool complete_output(const struct run_output *output);

#endif
