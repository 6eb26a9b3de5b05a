#include "runtime/destinations/counters.h"

#include "base/invariant.h"
#include "base/io.h"
#include "runtime/basics/cache_line.h"
#include "runtime/basics/warn.h"
#include "runtime/files/create_file.h"
#include "runtime/files/file_names.h"
#include "runtime/files/size_limit.h"
#include "runtime/modules/modules.h"
#include "runtime/ring/recorder.h"

#include <unistd.h>

static struct {
    bool has_counts; /* so that other programs never touch the pages of `counts` */
    NEW_CACHE_LINE uint64_t counts[RECORD_ID_COUNT];
} counters;

void counters_add(uint32_t record_id)
{
    INVARIANT(record_id < RECORD_ID_COUNT);
    if (!LOAD_RELAXED(counters.has_counts))
        STORE_RELAXED(counters.has_counts, true);
    __atomic_fetch_add(&counters.counts[record_id], 1, __ATOMIC_RELAXED);
}

void counters_after_fork(void)
{
    if (counters.has_counts)
        memset(counters.counts, 0, sizeof counters.counts);
    counters.has_counts = false;
}

static void write_module(int fd, const struct registration *registration, uint64_t *room)
{
    for (uint32_t id = 0; id < registration->count; id++) {
        uint64_t count = LOAD_RELAXED(counters.counts[registration->first_id + id]);
        if (count == 0)
            continue;
        char buffer[sizeof registration->name + (size_t)2 * SINK_RESERVE_LIMIT];
        struct sink line = sink_over(buffer, sizeof buffer);
        sink_text(&line, registration->name);
        sink_char(&line, '.');
        sink_unsigned(&line, id);
        sink_char(&line, ' ');
        sink_unsigned(&line, count);
        sink_text(&line, " \n");
        if (fd >= 0 && sink_size(&line) <= *room && write_all(fd, buffer, sink_size(&line)))
            *room -= sink_size(&line);
        else
            write_stderr(sink_slice(&line));
    }
}

void counters_write(void)
{
    INVARIANT(holds_recorder_lock());
    if (!LOAD_RELAXED(counters.has_counts))
        return;
    char buffer[PATH_BUFFER_SIZE];
    struct sink path = sink_over(buffer, sizeof buffer);
    sink_text(&path, "utTrcCounters");
    if (recorder.identity.parent_pid)
        add_to_file_name(&path, "", recorder.identity.pid);
    int fd = create_file(&path, KEEP_CRASHED_TRACES, 0);
    uint64_t room = file_size_limit();
    for (size_t i = 0; registration_at(i); i++)
        write_module(fd, registration_at(i), &room);
    if (fd >= 0)
        close(fd);
}
