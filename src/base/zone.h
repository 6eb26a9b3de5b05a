/* The time zone in which a command shows times. Not for the runtime: it takes libc's locks. */
#ifndef TDFT_BASE_ZONE_H
#define TDFT_BASE_ZONE_H

#include "base/sink.h"

/* UTC, or the zone that TZ names. Choose before any thread starts. */
void show_local_times(bool is_local);

/* YYYY-MM-DDTHH:MM:SS.nnnnnnnnn, and then Z or an offset such as +05:30. */
void put_zoned_time(struct sink *out, int64_t time_ns);

#endif
