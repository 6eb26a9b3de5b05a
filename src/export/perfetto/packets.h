/* One sequence of Perfetto's packets, with the names that it has interned. */
#ifndef TDFT_EXPORT_PERFETTO_PACKETS_H
#define TDFT_EXPORT_PERFETTO_PACKETS_H

#include "export/output.h"
#include "export/perfetto/protobuf.h"
#include "export/perfetto/schema.h"
#include "model/names.h"

struct packets {
    struct output output;
    int64_t start_ns; /* steady. Times count from here */
    struct name_table interned[INTERNED_ANNOTATION_TEXT + 1];
    struct sink new_entries; /* interned while this packet was written */
    size_t packet;
    size_t content;
    bool has_begun;
};

/* Starts a packet, and returns the sink for the fields of its `content`. */
struct sink *packet_begin(struct packets *packets, int64_t steady_ns,
                          enum trace_packet_field content);
void packet_end(struct packets *packets);

/* Ids count from 1 in each table. */
uint64_t intern_text(struct packets *packets, enum interned_data_field table, struct slice text);

/* Frees all but the output. */
void packets_free(struct packets *packets);

#endif
