/* Blocks on their way to an output, with the metadata that lets each segment open alone. */
#ifndef TDFT_RUNTIME_STREAMING_OUTPUT_H
#define TDFT_RUNTIME_STREAMING_OUTPUT_H

#include "layout/snap.h"
#include "runtime/streaming/output_file.h"

struct output {
    struct output_file file;
    bool is_working;
    bool owes_cut_flag; /* it has failed, and so has every attempt to say so in the file */
    int error;
    /* What the current segment has been given. */
    size_t metadata_chunks;
    uint32_t metadata_offset;
    uint64_t stack_bytes;
    uint32_t status_checksum;
    bool is_sparse; /* too small for all definitions, so each comes when it is first needed */
    uint8_t is_defined[RECORD_ID_COUNT / 8];

    struct block_batch batch;
    char scratch[2 * UINT16_MAX];
};

/* All are called under the drain's lock. A failure is reported once, and ends the output. */
void output_open(struct output *output, const struct file_option *option,
                 const struct segment_header *identity);

/* Takes one block's worth off the front of `records`. */
void output_add(struct output *output, struct chunk_header *chunk, struct slice *records);

/* Adds new definitions, and the options, active bytes and losses if they have changed. */
void output_add_status(struct output *output);

/* For the end of the process. */
void output_add_ledgers(struct output *output);

void output_commit(struct output *output);

#endif
