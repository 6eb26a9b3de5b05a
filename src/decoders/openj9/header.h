/* The header of a .trc file, and the clock that it describes. */
#ifndef TDFT_DECODERS_OPENJ9_HEADER_H
#define TDFT_DECODERS_OPENJ9_HEADER_H

#include "decoders/decoder.h"

enum {
    TRC_VERSION = 5,
    TRC_TAG_SIZE = 16,
    TRC_SIGNATURE = 0x12345678,
    TRC_MARK_OFFSET = 44,
    TRC_RECORD_HEADER_SIZE = 64,
    TRC_ID_OFFSET = 257,
    TRC_EVENT_OVERHEAD = 12, /* id, time, name length and length byte */
    TRC_MARKER_SIZE = 8,
    TRC_LONG_EVENT_MARK = 4, /* the size, and the last byte, of what follows a long event */
    TRC_ENTRY_LIMIT = 65527,
    TRC_COUNTER_ESTIMATED = 7,
    TRC_COUNTER_SECONDS = 3,
    TRC_COUNTER_STCK = 6,
};

/* Offsets in a record's header. */
enum {
    TRC_LAST_TICKS_AT = 0,
    TRC_WRAP_TICKS_AT = 8,
    /* Ours, in a record from memory: nonzero if the thread had earlier events. */
    TRC_LACKS_START_AT = TRC_WRAP_TICKS_AT,
    TRC_WRITE_TICKS_AT = 16,
    TRC_WRITE_MS_AT = 24,
    TRC_THREAD_IDS_AT = 32, /* three, of which the first is the one that is shown */
    TRC_FIRST_ENTRY_AT = 56,
    TRC_LAST_BYTE_AT = 60,
};

/* Offsets in an entry. */
enum {
    /* An event's low word of the counter, a timer wrap's high word, or a count of lost buffers. */
    TRC_ENTRY_WORD_AT = 3,
    TRC_NAME_SIZE_AT = 7,
    TRC_NAME_AT = 11,
};

/* Ours, in the padding of a header that no JVM wrote. */
enum trc_mark {
    TRC_MARK_PARTIAL = 0x74726170,      /* an export that is not all that happened */
    TRC_MARK_FROM_MEMORY = 0x656d656d,  /* of a core or a running JVM */
    TRC_MARK_FROM_BUFFERS = 0x66667562, /* likewise, and its start and options are not known */
};

#define TRC_INTERNAL_COMPONENT "INTERNALTRACECOMPONENT"

struct trc_header {
    uint32_t size;
    uint32_t record_size;
    bool big_endian;
    bool is_external;
    uint32_t mark; /* of enum trc_mark, or else meaningless */
    uint64_t start_ticks;
    uint64_t start_ms;
    uint32_t generations;
    uint32_t pointer_size;
    const char *service;
    const char *startup_options; /* each piece is followed by a line end */
    const char *trace_options;   /* likewise */
    uint32_t architecture;
    uint32_t says_big_endian;
    uint32_t word_bits;
    uint32_t processors;
    uint32_t subtype;
    uint32_t counter_type;

    /* From the records. */
    uint64_t last_write_ticks;
    uint64_t last_write_ms;
    uint64_t ns_per_tick; /* times 2^40 */
};

enum header_outcome {
    HEADER_READ,
    HEADER_CUT,
    HEADER_REFUSED
};

bool trc_is_recognised(const char start[SIGNATURE_SIZE]);
/* Its texts go into the arena. */
enum header_outcome trc_read_header(struct input *input, struct arena *arena,
                                    struct trc_header *header);

/* Sets ns_per_tick once the last writes are known. */
void trc_estimate_rate(struct trc_header *header);

int64_t trc_time_ns(const struct trc_header *header, uint64_t ticks);

#endif
