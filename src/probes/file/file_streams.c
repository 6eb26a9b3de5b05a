/* The calls of stdio that open and close a file. */
#include "probes/file/file_spans.h"
#include "probes/file/stream_buffers.h"

static void opened(FILE *file)
{
    watch_stream(file);
    Trc_File_fopen_Exit(descriptor_of(file));
}

#define FOPEN(call, path, mode)                                                                    \
    SPAN_UNLESS(!result, FILE *, call, SHOW(path);                                                 \
                Trc_File_fopen_Entry(shown, readable_text(mode)), opened(result),                  \
                Trc_File_fopen_Failed(shown, errno))

#define STREAM_OPENERS(fopen, freopen, tmpfile)                                                    \
    WRAPPER(FILE *, fopen, (const char *path, const char *mode), (path, mode), FOPEN, path, mode)  \
    WRAPPER(FILE *, freopen, (const char *path, const char *mode, FILE *file), (path, mode, file), \
            FOPEN, path, mode)                                                                     \
    WRAPPER(FILE *, tmpfile, (void), (), FOPEN, NULL, "w+")

STREAM_OPENERS(fopen, freopen, tmpfile)
#ifdef __GLIBC__
STREAM_OPENERS(fopen64, freopen64, tmpfile64)
#endif

EXPORTED int fclose(FILE *file)
{
    int fd = probe_is_on(PROBE_FILE) ? descriptor_of(file) : -1;
    CLOSE(real.fclose(file), fd);
}
