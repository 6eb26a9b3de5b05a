/* The output file of traceformat. */
#ifndef TDFT_COMPAT_TRACEFORMAT_LISTING_H
#define TDFT_COMPAT_TRACEFORMAT_LISTING_H

#include "compat/traceformat/dialect.h"
#include "reader/cursor.h"

struct listing {
    struct time_style time;
    bool indent;
    bool is_for_terminal; /* else traced text is written as it is, as OpenJ9 does */
    uint64_t losses;      /* a result */
};

void put_heading(struct sink *out, const struct time_style *time);
void put_thread_id(struct sink *out, const struct trc_header *header, uint64_t id);

/* False, with errno, if writing fails. */
bool write_listing(struct trace *trace, const struct filter *filter, struct listing *listing,
                   int fd, uint64_t *count);

#endif
