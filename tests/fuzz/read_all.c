#include "read_all.h"

#include "analysis/calls.h"
#include "base/io.h"
#include "defs/dat.h"
#include "export/json.h"
#include "reader/cursor.h"

#include <sys/mman.h>
#include <unistd.h>

static const char definitions[] = "5.1\n"
                                  "m.0 2 1 1 N Trc_M_call_Entry \" >a=%d s=%s\"\n"
                                  "m.1 4 1 1 N Trc_M_call_Exit \" <p=%p t=%.*s\"\n"
                                  "m.2 0 1 1 N Trc_M_all \"  %c %hd %llu %f %zx\"\n"
                                  "m.3 0 1 1 N Trc_M_none \"  nothing\"\n";

void read_all(struct slice magic, const uint8_t *data, size_t size)
{
    int fd = memfd_create("fuzz", MFD_CLOEXEC);
    write_all(fd, data, size);
    write_all_at(fd, magic.data, magic.size, 0);
    struct trace trace = {.model.has_given_definitions = true};
    dat_parse("m.dat", slice_of(definitions), &trace.model.catalog, &(struct diagnostics){0});
    if (trace_add_descriptor(&trace, "fuzz", fd)) {
        trace_finish(&trace);
        struct calls *calls = calls_create((struct call_observer){0});
        struct sink out = sink_growing();
        struct json json;
        json_open(&json);
        struct cursor *cursor = cursor_open(&trace, NULL);
        for (const struct event *event; (event = cursor_next(cursor)); sink_rewind(&out, 0)) {
            struct arguments arguments;
            event_decode(event, &arguments);
            json_arguments(&json, &out, event, &arguments);
            json_message(&json, &out, event, &arguments);
            calls_feed(calls, event);
        }
        cursor_close(cursor);
        json_close(&json);
        sink_free(&out);
        calls_destroy(calls);
    }
    trace_close(&trace);
    close(fd);
}
