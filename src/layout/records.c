#include "layout/records.h"

bool payload_take(struct slice *payload, void *field, size_t size)
{
    if (payload->size < size)
        return false;
    memcpy(field, payload->data, size);
    *payload = slice_skip(*payload, size);
    return true;
}

size_t draft_size(const struct record_draft *draft)
{
    size_t size =
        sizeof(struct record_header) + draft->fixed.size + draft->bytes.size + draft->zeros;
    for (size_t i = 0; i < COUNT_OF(draft->strings) && draft->strings[i]; i++)
        size += strlen(draft->strings[i]) + 1;
    return size;
}

static char *put(char *at, struct slice bytes)
{
    return bytes.size > 0 ? mempcpy(at, bytes.data, bytes.size) : at;
}

void draft_write(const struct record_draft *draft, void *destination)
{
    struct record_header header = {draft->id, (uint16_t)draft_size(draft), draft->ticks};
    char *at = put(destination, BYTES_OF(header));
    at = put(at, draft->fixed);
    at = put(at, draft->bytes);
    at = (char *)memset(at, 0, draft->zeros) + draft->zeros;
    for (size_t i = 0; i < COUNT_OF(draft->strings) && draft->strings[i]; i++)
        at = stpcpy(at, draft->strings[i]) + 1;
}

struct record_draft draft_tracepoint(struct tracepoint_record *fixed, size_t record_id,
                                     const struct tdft_definition *definition)
{
    *fixed = (struct tracepoint_record){
        .id = (uint16_t)record_id,
        .level = definition->level,
        .overhead = definition->overhead,
        .type = definition->type,
        .flags = (uint8_t)((definition->obsolete ? TRACEPOINT_OBSOLETE : 0) |
                           (definition->format ? 0 : TRACEPOINT_NO_TEMPLATE)),
    };
    return (struct record_draft){
        .id = RECORD_TRACEPOINT,
        .fixed = BYTES_OF(*fixed),
        .strings = {slice_of(definition->name).data, slice_of(definition->groups).data,
                    slice_of(definition->format).data},
    };
}
