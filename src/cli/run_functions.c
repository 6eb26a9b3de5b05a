#include "cli/run_functions.h"

#include "live/aftermath.h"
#include "live/fold.h"
#include "options/methods.h"
#include "reader/trace.h"

#include <fcntl.h>
#include <unistd.h>

static bool lacks_instrumented_code(const struct found_file *stream)
{
    int fd = stream->is_in_use ? -1 : open_found(stream, O_RDONLY);
    if (fd < 0)
        return false;
    struct trace trace = {.log.stream = stderr, .model.has_given_definitions = true};
    bool lacks = trace_add_descriptor(&trace, stream->path, fd);
    for (size_t i = 0; lacks && i < trace.model.processes.count; i++)
        lacks = !process_component(trace.model.processes.items[i], FUNCTIONS_COMPONENT);
    trace_close(&trace);
    close(fd);
    return lacks;
}

bool run_lacks_instrumented_code(uint64_t token, const char *output)
{
    found_files streams = {0};
    find_streams_of_run(&streams, token, output);
    bool lacks = true;
    for (size_t i = 0; lacks && i < streams.count; i++)
        lacks = lacks_instrumented_code(&streams.items[i]);
    found_files_free(&streams);
    return lacks;
}
