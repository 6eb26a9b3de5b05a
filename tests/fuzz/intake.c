/* Archives and compressed files, and the choice of a reader for what is in them. */
#include "read_all.h"

#include "base/io.h"
#include "intake/intake.h"

#include <sys/mman.h>
#include <unistd.h>

/* On standard input, so that no member's name is ever a path that exists. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("fuzz", MFD_CLOEXEC);
    write_all(fd, data, size);
    dup2(fd, STDIN_FILENO);
    close(fd);
    struct trace trace = {.model.has_given_definitions = true};
    struct manifest manifest;
    if (take_paths(&trace, (char *[]){"-"}, 1, &manifest)) {
        struct sink listing = sink_growing();
        put_manifest(&listing, &manifest);
        sink_free(&listing);
        read_all(&trace);
    }
    manifest_free(&manifest);
    trace_close(&trace);
    return 0;
}
