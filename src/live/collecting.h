/* The collector that writes the streams of `tdftrace run -o`. */
#ifndef TDFT_LIVE_COLLECTING_H
#define TDFT_LIVE_COLLECTING_H

#include "runtime/collector/collector.h"

struct collection {
    uint32_t running_count;
    uint32_t failure_count;
    uint32_t refused_count; /* of children whose traces were over the quota */
    int first_error;
    bool was_cut_short; /* the collector died */
};

/* Tells the program through the environment. If it fails, each process writes its own stream. */
void collecting_start(struct collector *collector, const char *output);
void collecting_note_program(const struct collector *collector, pid_t program);

/* Returns once the ended processes' streams are complete. The collector goes on for the others. */
struct collection collecting_end(struct collector *collector);

#endif
