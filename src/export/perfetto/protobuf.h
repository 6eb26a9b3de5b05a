/* Writing the wire format of protocol buffers, into a sink that grows. */
#ifndef TDFT_EXPORT_PERFETTO_PROTOBUF_H
#define TDFT_EXPORT_PERFETTO_PROTOBUF_H

#include "base/sink.h"

/* For every type that is a varint. A negative number is given as its 64 bits. */
void proto_number(struct sink *out, unsigned field, uint64_t number);
void proto_real(struct sink *out, unsigned field, double real);

/* Any bytes give valid UTF-8. */
void proto_text(struct sink *out, unsigned field, struct slice text);

/* What is put between these two is the field's message. They nest. */
size_t proto_open(struct sink *out, unsigned field);
void proto_close(struct sink *out, size_t opened);

#endif
