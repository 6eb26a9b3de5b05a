/* Values and times as OpenJ9's traceformat spells them. */
#ifndef TDFT_COMPAT_TRACEFORMAT_DIALECT_H
#define TDFT_COMPAT_TRACEFORMAT_DIALECT_H

#include "decoders/openj9/header.h"
#include "template/render.h"

dialect_fn spell_as_traceformat;

struct time_style {
    const struct trc_header *header;
    int offset_minutes;
    bool is_raw;
    int64_t ticks_per_ms; /* truncated, as the reference does */
};

struct time_style time_style_of(const struct trc_header *header, int offset_minutes, bool is_raw);
void put_reference_time(struct sink *out, const struct time_style *style, uint64_t ticks);

#endif
