/* The entries of a record's data, which can only be walked backwards. */
#ifndef TDFT_DECODERS_OPENJ9_ENTRIES_H
#define TDFT_DECODERS_OPENJ9_ENTRIES_H

#include "decoders/openj9/header.h"

enum entry_kind {
    ENTRY_EVENT,
    ENTRY_LOST,
    ENTRY_TIMER_WRAP
};

struct entry {
    uint32_t start;
    uint32_t high; /* of its counter */
    uint16_t size;
    uint8_t kind;
};

typedef VECTOR(struct entry) entry_list;

struct walk {
    /* Set by the caller. */
    const uint8_t *bytes;
    size_t size;
    size_t boundary; /* what lies before it came from earlier records, or is a ring's older part */
    bool is_ring;
    bool big_endian;
    bool ends_anywhere; /* the record is cut short, so `size` need not be the end of an entry */
    uint32_t high;
    uint32_t newest_low; /* of the last entry's counter, as the record's header has it */
    uint32_t carried_high;

    /* Results. */
    enum {
        WALK_AT_SENTINEL,
        WALK_JOINED,
        WALK_BROKE_OFF
    } ending;
    bool is_garbled;
    size_t garbled_at;
};

/* Replaces `entries` with the events and losses found, newest first. */
void walk_entries(struct walk *walk, entry_list *entries);

/* Whether these bytes are a timer-wrap marker. */
bool is_timer_wrap(const uint8_t bytes[TRC_MARKER_SIZE]);

#endif
