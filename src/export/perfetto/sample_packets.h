/* Stack samples. They are written last, since a Java method may be named after its samples. */
#ifndef TDFT_EXPORT_PERFETTO_SAMPLE_PACKETS_H
#define TDFT_EXPORT_PERFETTO_SAMPLE_PACKETS_H

#include "analysis/samples.h"
#include "export/perfetto/packets.h"

struct sample_log {
    struct samples samples;
    struct name_table stacks; /* each is the pointers to its frames' names */
    VECTOR(struct logged_sample) all;
};

/* Then feed its `samples`. It must stay where it is. */
void sample_log_init(struct sample_log *log);
void write_samples(struct packets *packets, struct sample_log *log);
void sample_log_free(struct sample_log *log);

#endif
