/* The .tdft format. docs/file-format.md is its specification. All fields are little-endian. */
#ifndef TDFT_LAYOUT_FORMAT_H
#define TDFT_LAYOUT_FORMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SEGMENT_MAGIC "\x89TDFT\r\n\x1a"
#define BLOCK_MAGIC 0x4b4c4254U /* "TBLK" */

enum {
    FORMAT_VERSION = 2
};

enum segment_kind {
    SEGMENT_RECORDER = 1,
    SEGMENT_SNAP,
    SEGMENT_STREAM,
    SEGMENT_ARCHIVE
};
enum ending {
    ENDING_UNKNOWN,
    ENDING_CLEAN,
    ENDING_ASSERTION,
    ENDING_SIGNAL,
    ENDING_EXIT_AFTER_FAULT /* from within the handler of a fatal signal */
};
enum clock_source {
    CLOCK_SOURCE_COUNTER,
    CLOCK_SOURCE_MONOTONIC,
    CLOCK_SOURCE_IMPORTED,
    CLOCK_SOURCE_UNITLESS
};

enum {
    SEGMENT_BIG_ENDIAN_ARGUMENTS = 1,
    SEGMENT_FROM_OPENJ9 = 2,  /* OMR's argument encoding; thread ids are addresses */
    SEGMENT_HOLDS_END = 4,    /* of a stream: taken from the recorder once its process had ended */
    SEGMENT_IS_CONTINUED = 8, /* of a stream: it reached its size limit, and another followed */
    SEGMENT_WAS_CUT = 16,     /* of a stream: a write failed, and its process went on without it */
    SEGMENT_IS_FOLLOWED = 32, /* by another in the same file */
    SEGMENT_IS_DEFERRED = 64, /* of a stream: it gets what the ring holds when the process ends */
};

static inline bool ending_is_death(uint32_t ending)
{
    return ending == ENDING_ASSERTION || ending == ENDING_SIGNAL ||
           ending == ENDING_EXIT_AFTER_FAULT;
}

/* A file is one or more segments, each from one process. */
struct segment_header {
    char magic[8];
    uint16_t version;
    uint16_t kind;
    uint32_t header_size;
    uint32_t required_features; /* a reader refuses bits that it does not know */
    uint8_t pointer_size;
    uint8_t clock_source;
    uint16_t flags;
    uint64_t length;    /* bytes of this segment that are complete */
    uint64_t next;      /* distance to the next segment, or 0 if that may follow at `length` */
    uint64_t recording; /* random; the same in every segment of one process */
    uint64_t run_token; /* of the `tdftrace run` that started the process, or 0 */
    int64_t start_ns;
    int64_t end_ns;
    uint32_t pid;
    uint32_t parent_pid;
    uint32_t ending;
    uint32_t signal;
};

/* Events that a thread dropped and has not yet reported in its own records. */
struct loss {
    uint64_t thread; /* 0: a free entry, or in the first entry, any thread */
    uint64_t count;
    int64_t time_ns; /* of the first, on the steady clock */
};

enum {
    LOSS_ENTRIES = 64,
    UNITS_PER_SLAB = 64,
    /* Directory bytes. 1 to 64 start a chunk of that many units, and 0 shows a lost page. */
    UNIT_FREE = 254, /* 0 in version 1 */
    UNIT_TAIL = 255, /* a later unit of a chunk */
    DETOUR_SUSPENDED = 1,
    DETOUR_EXITING = 2,
};

/* Starts a recorder segment, which is the mapped ring. Offsets count from its first byte. */
struct recorder_header {
    struct segment_header segment;
    uint32_t unit_size;
    uint32_t unit_count;
    uint32_t directory_offset;
    uint32_t units_offset;
    uint32_t options_offset;
    uint32_t options_size;
    uint32_t control_offset; /* for `ctl`; means nothing once the process has ended */
    uint32_t control_version;
    uint8_t detour; /* read on every event, so it keeps away from what changes */
    uint8_t was_suspended;
    uint16_t padding;
    uint32_t history_offset; /* how the options changed, as text */
    uint32_t history_size;
    uint8_t unused[60];
    struct loss losses[LOSS_ENTRIES];
    uint64_t next_serial;
};

enum block_kind {
    BLOCK_METADATA = 1,
    BLOCK_EVENTS,
    BLOCK_RESERVED_EVENTS,
    BLOCK_INDEX
};
enum {
    CODEC_FIRST = 1,
    CODEC_ZSTD = 2, /* added to either of the others */
    CODEC_PACKED = 4
};

struct block_header {
    uint32_t magic;
    uint16_t kind;
    uint16_t codec;
    uint32_t size;     /* with the header; in a ring, of all its units */
    uint32_t checksum; /* of what follows this field; in a ring, its seal or 0 */
};

/* Time on the steady clock = start_ns + (ticks * scale >> 32) */
struct clock_record {
    int64_t start_ns;
    uint64_t scale;
};

enum {
    THREAD_NAME_SIZE = 16,
    CHUNK_DATA_LIMIT = 1 << 30,
    BLOCK_DATA_LIMIT = 1 << 17,
    RESERVED_TRACKS = 4 /* the first numbers; threads count on from there without a gap */
};

/* Starts each chunk of a ring, and each block that holds bytes `begin` to `end` of a chunk. */
struct chunk_header {
    struct block_header block;
    uint64_t serial;   /* counts all chunks of a recording */
    uint64_t sequence; /* counts the chunks of a track */
    uint64_t thread;
    char thread_name[THREAD_NAME_SIZE];
    struct clock_record clock;
    /* Version 1 lacks these three, and its clock is the wall clock. */
    int64_t wall_offset_ns; /* what turns steady time into wall time */
    int64_t first_ns;       /* on the steady clock */
    int64_t last_ns;        /* INT64_MAX in a ring */
    uint32_t track;
    union {
        uint32_t drained;   /* in a ring: bytes already in the output file */
        uint32_t recording; /* in a block: the low half of its segment's */
    };
    uint32_t begin;
    uint32_t end; /* last, where tdft_record_end expects it */
};

struct record_header {
    uint16_t id;
    uint16_t size; /* with the header */
    uint32_t ticks;
};

/* An event to which a trigger has added a stack. */
struct stacked_event {
    uint32_t id;
    uint32_t stack_number;
};

enum record_id {
    /* In event blocks. */
    RECORD_CLOCK = 1, /* struct clock_record */
    RECORD_THREAD,    /* 64-bit id, name */
    RECORD_LOST,      /* 64-bit count of events, 0 if unknown; maybe a 64-bit count of buffers */
    RECORD_STACKED,   /* struct stacked_event, arguments */
    /* In metadata blocks. */
    RECORD_PROPERTY = 8, /* key, NUL, value, NUL */
    RECORD_MODULE,       /* struct module_record, name, NUL, container, NUL */
    RECORD_TRACEPOINT,   /* struct tracepoint_record, name, NUL, groups, NUL, template, NUL */
    RECORD_ACTIVE,       /* 32-bit first id of a module, its active bytes */
    RECORD_STATUS,       /* struct status_record, losses, options, NUL, history, NUL */
    RECORD_SYMBOL,       /* struct symbol_record, function, NUL, source, NUL, object, NUL */
    RECORD_BOOT,         /* struct boot_record, which steady clock, NUL */
    RECORD_MAPPING,      /* struct mapping_record, path, NUL, build id, NUL */
    RECORD_CODE_NAME,    /* struct code_name_record, object, NUL, pairs of function and line */
    RECORD_OMISSIONS,    /* 32 bits of what the source of an archive lacked */
    RECORD_STACK,        /* struct stack_record, 64-bit return addresses */
    RECORD_LEDGER,       /* struct ledger_record, padding, a body that changes in place */
    /* In index blocks. */
    RECORD_BLOCK = 24, /* the chunk_header of the next block that is not yet listed */
    FIRST_TRACEPOINT_ID = 32,
    RECORD_ID_COUNT = 65536,
};

enum {
    MODULE_AUXILIARY = 1,
    MODULE_PRIVATE_ACTIVE = 2
};

struct module_record {
    uint32_t first_id;
    uint32_t count;
    int32_t overhead_limit;
    uint32_t flags;
};

enum {
    TRACEPOINT_OBSOLETE = 1,
    TRACEPOINT_NO_TEMPLATE = 2
};

struct tracepoint_record {
    uint16_t id;
    uint16_t level;
    uint16_t overhead;
    uint8_t type;
    uint8_t flags;
};

enum {
    STATUS_SUSPENDED = 1,
    STATUS_WAS_SUSPENDED = 2
};

struct status_record {
    int64_t time_ns;
    uint32_t flags;
    uint32_t loss_count;
};

struct boot_record {
    int64_t wall_offset_ns; /* when the process started */
};

/* Tells a file that has no build id from a later one of the same name. Zero where unknown. */
struct file_identity {
    uint64_t inode;
    uint64_t size;
    int64_t modified_ns;
};

/* Holds from `since_ns`, on the steady clock, until a later one covers it. No path: no object. */
struct mapping_record {
    uint64_t start;
    uint64_t end;
    uint64_t bias; /* what was added to the object's own addresses */
    int64_t since_ns;
    struct file_identity file;
};

/* Names the instruction at `address`, in the mapping that has this `since_ns`. */
struct code_name_record {
    uint64_t address;
    int64_t since_ns;
    uint64_t bias;
};

/* A stack that is stored once, for events and ledgers to refer to. */
struct stack_record {
    int64_t time_ns; /* on the steady clock; says which objects its addresses are in */
    uint32_t number; /* from 1 */
    uint32_t unused;
};

/* A table that a probe keeps up to date, so that what it says outlives the events. */
struct ledger_record {
    uint32_t number; /* from 1 */
    uint16_t kind;   /* 0 until the other fields are set; see layout/ledgers.h */
    uint16_t offset; /* of the body, from this record's first field */
    uint32_t size;   /* of the body */
};

enum omission {
    OMITS_OLD_EVENTS = 1,    /* some thread's first events were overwritten */
    OMITS_THREADS = 2,       /* all events of some thread were overwritten */
    OMITS_ENDED_THREADS = 4, /* the format keeps nothing of threads that had ended */
    OMITS_LAST_EVENTS = 8,   /* a stream that trails its process, and that nobody completed */
    OMITS_DAMAGED_PARTS = 16,
    OMITS_UNSELECTED = 32, /* what an export left out */
};

/* Version 1's: names an address, as an event holds it, from `since_ns` on. */
struct symbol_record {
    uint64_t address;
    int64_t since_ns;
};

static inline int64_t clock_record_time(const struct clock_record *clock, uint32_t ticks)
{
    return (int64_t)((uint64_t)clock->start_ns + (ticks * clock->scale >> 32));
}

_Static_assert(sizeof(struct segment_header) == 88, "stored layout");
_Static_assert(offsetof(struct recorder_header, losses) == 192, "stored layout");
_Static_assert(sizeof(struct chunk_header) == 112, "stored layout");
_Static_assert(offsetof(struct chunk_header, end) == 108, "stored layout");
_Static_assert(sizeof(struct record_header) == 8, "stored layout");

#endif
