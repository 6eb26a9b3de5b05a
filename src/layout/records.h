/* Walking and building runs of records. */
#ifndef TDFT_LAYOUT_RECORDS_H
#define TDFT_LAYOUT_RECORDS_H

#include "base/sink.h"
#include "layout/format.h"

#include <tdftrace/generated.h>

struct record {
    struct record_header header;
    struct slice payload;
};

/* Returns false, leaving `rest` alone, unless a whole record comes next. */
static inline bool record_next(struct slice *rest, struct record *record)
{
    if (rest->size < sizeof record->header)
        return false;
    memcpy(&record->header, rest->data, sizeof record->header);
    size_t size = record->header.size;
    if (size < sizeof record->header || size > rest->size)
        return false;
    record->payload =
        (struct slice){rest->data + sizeof record->header, size - sizeof record->header};
    *rest = (struct slice){rest->data + size, rest->size - size};
    return true;
}

/* Events and losses have one. Notes and metadata do not. */
static inline bool record_has_time(const struct record *record)
{
    return record->header.id >= FIRST_TRACEPOINT_ID || record->header.id == RECORD_LOST ||
           record->header.id == RECORD_STACKED;
}

/* Copies a fixed-size field off the front of a payload. */
bool payload_take(struct slice *payload, void *field, size_t size);

/* A record as parts, so that it can be measured before it has a place. */
struct record_draft {
    uint16_t id;
    uint32_t ticks;
    struct slice fixed;
    struct slice bytes;
    size_t zeros;
    const char *strings[3]; /* each is stored with its NUL; unused ones are null */
};

size_t draft_size(const struct record_draft *draft);
void draft_write(const struct record_draft *draft, void *destination);

/* The draft borrows `fixed`. */
struct record_draft draft_tracepoint(struct tracepoint_record *fixed, size_t record_id,
                                     const struct tdft_definition *definition);

#endif
