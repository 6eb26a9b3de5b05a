#include "export/perfetto/packets.h"

#include "base/calendar.h"

struct sink *packet_begin(struct packets *packets, int64_t steady_ns,
                          enum trace_packet_field content)
{
    struct sink *out = &packets->output.pending;
    int64_t elapsed = elapsed_ns(packets->start_ns, steady_ns);
    packets->packet = proto_open(out, TRACE_PACKET);
    proto_number(out, PACKET_TIMESTAMP, elapsed > 0 ? (uint64_t)elapsed : 0);
    proto_number(out, PACKET_SEQUENCE, 1);
    proto_number(out, PACKET_SEQUENCE_FLAGS,
                 packets->has_begun ? SEQUENCE_NEEDS_STATE : SEQUENCE_STATE_CLEARED);
    packets->has_begun = true;
    packets->content = proto_open(out, content);
    return out;
}

void packet_end(struct packets *packets)
{
    struct sink *out = &packets->output.pending;
    proto_close(out, packets->content);
    if (sink_size(&packets->new_entries) > 0) {
        size_t entries = proto_open(out, PACKET_INTERNED_DATA);
        sink_put(out, sink_slice(&packets->new_entries));
        proto_close(out, entries);
        sink_rewind(&packets->new_entries, 0);
    }
    proto_close(out, packets->packet);
}

uint64_t intern_text(struct packets *packets, enum interned_data_field table, struct slice text)
{
    struct name_table *names = &packets->interned[table];
    size_t known = names->all.count;
    uint64_t id = name_table_find(names, text)->index + 1;
    if (id > known) {
        size_t entry = proto_open(&packets->new_entries, table);
        proto_number(&packets->new_entries, ENTRY_ID, id);
        proto_text(&packets->new_entries, ENTRY_TEXT, text);
        proto_close(&packets->new_entries, entry);
    }
    return id;
}

void packets_free(struct packets *packets)
{
    for (size_t i = 0; i < COUNT_OF(packets->interned); i++)
        name_table_free(&packets->interned[i]);
    sink_free(&packets->new_entries);
}
