/* What was taken of the files that were sent, and what was not. */
#ifndef TDFT_INTAKE_MANIFEST_H
#define TDFT_INTAKE_MANIFEST_H

#include "intake/formats.h"

struct taken_file {
    const char *name;
    enum file_kind kind;
    uint64_t size;
    const char *original; /* null unless it is a copy, which is not read */
    bool is_damaged;
};

struct file_tally {
    size_t counts[FILE_KIND_COUNT];
};

/* A zeroed one is empty. Its names live as long as the trace. */
struct manifest {
    VECTOR(struct taken_file) files;
    struct file_tally passed_over;
    bool has_only_named_traces;
};

size_t tally_total(const struct file_tally *tally);
/* "1 heap dump, 3 other files" */
void put_tally(struct sink *out, const struct file_tally *tally);

/* A table, for a terminal. */
void put_manifest(struct sink *out, const struct manifest *manifest);
void manifest_free(struct manifest *manifest);

#endif
