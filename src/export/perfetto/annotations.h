/* An event's message, arguments and stack, under the same names as in the Chrome export. */
#ifndef TDFT_EXPORT_PERFETTO_ANNOTATIONS_H
#define TDFT_EXPORT_PERFETTO_ANNOTATIONS_H

#include "export/fields.h"
#include "export/perfetto/packets.h"

/* Both add to the track event that is being written. */
void annotate_event(struct packets *packets, struct event_row *row, bool is_exit);
void annotate_unfinished(struct packets *packets);

#endif
