/* Stack samples, each a run of events on one thread, gathered into a call tree. */
#ifndef TDFT_ANALYSIS_SAMPLES_H
#define TDFT_ANALYSIS_SAMPLES_H

#include "analysis/call_tree.h"
#include "analysis/names.h"
#include "analysis/watch.h"

extern const struct watch sample_watches[];

typedef VECTOR(const char *) frame_names;

/* A zeroed one is empty. */
struct samples {
    struct call_tree tree;
    uint64_t count;
    uint64_t strays;          /* frames whose sample had lost its start */
    VECTOR(frame_names) open; /* by thread, innermost first */
    struct name_table names;
    struct name_table methods; /* by process and key */
};

void samples_feed(struct samples *samples, const struct event *event, int role,
                  const struct value *values);
void samples_note_loss(struct samples *samples, const struct event *loss);

/* Closes the open samples and finishes the tree. */
void samples_finish(struct samples *samples);
void samples_free(struct samples *samples);

/* The function that holds a code address, or the address. */
void put_function(struct sink *out, const struct event *event, uint64_t address);

#endif
