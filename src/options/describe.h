/* What the options `help` and `what` print, and how a fault is put into words. */
#ifndef TDFT_OPTIONS_DESCRIBE_H
#define TDFT_OPTIONS_DESCRIBE_H

#include "options/configuration.h"

/* Puts nothing unless the change had one of those options. */
void put_requested_listings(struct sink *out, const struct change *change);

/* One line, without its end: the position in `options`, if the fault is there, and the message. */
void put_complaint(struct sink *out, struct slice options, const struct complaint *complaint);

/* The offset of the fault in `options`, or -1. */
ptrdiff_t complaint_offset(struct slice options, const struct complaint *complaint);

#endif
