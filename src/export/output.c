#include "export/output.h"

#include "base/io.h"

#include <errno.h>

enum {
    ENOUGH = 256 * 1024
};

struct output output_to(int fd)
{
    return (struct output){.fd = fd, .pending = sink_growing()};
}

static void flush(struct output *output)
{
    if (!output->error &&
        !write_all(output->fd, output->pending.begin, sink_size(&output->pending)))
        output->error = errno;
    output->written += sink_size(&output->pending);
    sink_rewind(&output->pending, 0);
}

bool output_keep_up(struct output *output)
{
    if (sink_size(&output->pending) >= ENOUGH)
        flush(output);
    return !output->error;
}

bool output_finish(struct output *output)
{
    flush(output);
    sink_free(&output->pending);
    errno = output->error;
    return !output->error;
}
