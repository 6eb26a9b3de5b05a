#include "export/stamp.h"

#include "base/zone.h"

void stamp_set_second(struct stamp *stamp, int64_t time_ns)
{
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    stamp->second_ns = time_ns - time_ns % NS_PER_SECOND;
    put_zoned_time(&text, stamp->second_ns);
    slice_copy(stamp->text, sizeof stamp->text, sink_slice(&text));
    stamp->size = strlen(stamp->text);
    char *end = write_decimal(stamp->seconds, (uint64_t)(time_ns / NS_PER_SECOND));
    stamp->seconds_size = (size_t)(end - stamp->seconds);
    stamp->is_filled = true;
}
