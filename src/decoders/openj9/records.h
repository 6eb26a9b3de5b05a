/* The records of .trc files, and which of them each thread wrote. */
#ifndef TDFT_DECODERS_OPENJ9_RECORDS_H
#define TDFT_DECODERS_OPENJ9_RECORDS_H

#include "decoders/openj9/entries.h"

struct trc_file {
    struct input *input;
    uint32_t header_size;
    bool holds_rings;
    bool is_early_copy;
    bool is_from_memory;
    uint64_t first_write_ticks;
    uint64_t last_write_ms;
};

struct record_place {
    uint64_t order;      /* the counter by which a thread's records are sorted */
    uint64_t last_ticks; /* no event of the record is later */
    uint32_t number;
    uint16_t file;
    bool is_ring;
};

/* Its parts are its records. */
struct trc_thread {
    struct strand strand;
    struct trc_process *owner;
    uint64_t id;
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
    VECTOR(struct trc_file) files;
    VECTOR(struct trc_thread *) strands;
    struct trc_thread *threads; /* a hash table of those strands that a further file may go on */
    struct stored_name *names;  /* a hash table */
};

struct trc_record {
    struct input *input;
    uint64_t offset;
    uint64_t last_ticks;
    uint64_t write_ticks;
    uint64_t write_ms;
    uint64_t thread;
    uint32_t first;
    uint32_t end;  /* of the newest complete entry; 0 if there is none */
    uint32_t size; /* less than the record size if the file is cut short */
    bool lacks_start;
    char name[WRITER_NAME_LIMIT];
};

/* False if the record's header is impossible. */
bool trc_read_record(const struct trc_process *owner, struct record_place place,
                     struct trc_record *record);

#endif
