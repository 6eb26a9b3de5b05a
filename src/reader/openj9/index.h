/* The index of .trc files: which records each thread wrote. */
#ifndef TDFT_READER_OPENJ9_INDEX_H
#define TDFT_READER_OPENJ9_INDEX_H

#include "reader/openj9/entries.h"

struct record_place {
    uint64_t order; /* the counter by which a thread's records are sorted */
    uint32_t number;
    uint16_t input;
    bool is_ring;
};

struct trc_track {
    struct track base;
    struct trc_process *owner;
    uint64_t thread;
    VECTOR(struct record_place) records;
    size_t first_of_this_file;
    UT_hash_handle hh;
};

/* A module's name as events spell it. */
struct stored_name {
    struct slice text;
    struct component *component;
    uint32_t id_offset;
    UT_hash_handle hh;
};

/* Files with the same start are from one process: generations, or several snaps. */
struct trc_process {
    struct process *process;
    struct trc_header header;
    struct trc_track *tracks;  /* a hash table */
    struct stored_name *names; /* a hash table */
};

struct trc_index {
    VECTOR(struct trc_process *) processes;
    VECTOR(uint32_t) header_sizes; /* by input */
};

struct trc_record {
    const struct input *input;
    uint64_t offset;
    uint64_t last_ticks;
    uint64_t write_ticks;
    uint64_t write_ms;
    uint64_t thread;
    uint32_t first;
    uint32_t end;  /* of the newest complete entry; 0 if there is none */
    uint32_t size; /* less than the record size if the file is cut short */
    char name[WRITER_NAME_LIMIT];
};

extern const struct track_type trc_track_type;

/* False if the record's header is impossible. */
bool trc_read_record(const struct trc_process *owner, struct trace *trace,
                     struct record_place place, struct trc_record *record);

/*
 * For the records of one file, counts those that go on from the one before and those that do
 * not.
 */
void trc_count_joins(struct trc_track *track, size_t *joins, size_t *breaks);

#endif
