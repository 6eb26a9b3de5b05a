#include "reports/gc/words.h"

#include "base/units.h"

const char *spelled_size(struct section *section, double bytes)
{
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    put_byte_size(&text, bytes);
    return arena_copy(&section->arena, sink_slice(&text));
}

const char *spelled_moment(struct section *section, int64_t time_ns, bool is_local)
{
    time_t seconds = (time_t)(time_ns / NS_PER_SECOND);
    struct tm fields = {0};
    char text[32] = "";
    if (gmtime_r(&seconds, &fields))
        strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", &fields);
    return sentence(section, "%s %s", text, is_local ? "local time" : "UTC");
}

const char *spelled_refusal(struct section *section, const struct gc_incidental *refusal)
{
    const char *size = refusal->amount > 0 ? sentence(section, " of %s bytes",
                                                      spelled(section, UNIT_COUNT, refusal->amount))
                                           : "";
    if (!refusal->name)
        return sentence(section, "allocation%s failed", size);
    return sentence(section, "allocation%s failed in the space '%s'", size, refusal->name);
}
