/* Arguments and templates as OpenJ9's formatter can read them. */
#ifndef TDFT_EXPORT_TRC_ARGUMENTS_H
#define TDFT_EXPORT_TRC_ARGUMENTS_H

#include "model/message.h"

/* Puts at most `limit` bytes, by shortening strings. */
void put_trc_arguments(struct sink *out, const struct encoding *encoding, const struct event *event,
                       size_t limit);

/* A .dat file for every component of the trace. */
void put_dat_file(struct sink *out, const struct process *const *processes, size_t count);

#endif
