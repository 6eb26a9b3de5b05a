/* The wrappers of file calls. Each name goes on to the same name, so libc's checks still run. */
#ifndef TDFT_PROBES_FILE_FILE_SPANS_H
#define TDFT_PROBES_FILE_FILE_SPANS_H

#include "base/readable.h"
#include "probes/common/interpose.h"
#include "ut_probe_file.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): statements and declarations */

/* The body of a wrapper. `exit` and `failure` may use `result`. */
#define SPAN_UNLESS(has_failed, type, call, entry, exit, failure)                                  \
    if (!probe_is_on(PROBE_FILE))                                                                  \
        return call;                                                                               \
    entry;                                                                                         \
    type result = call;                                                                            \
    if (has_failed)                                                                                \
        failure;                                                                                   \
    else                                                                                           \
        exit;                                                                                      \
    return result

#define SPAN(...) SPAN_UNLESS(result < 0, __VA_ARGS__)

/* Declares `shown`, the path as it is safe to record. */
#define SHOW(path) const char *shown = readable_text(path)

#define CLOSE(call, fd)                                                                            \
    SPAN(int, call, Trc_File_close_Entry(fd), Trc_File_close_Exit(),                               \
         Trc_File_close_Failed(fd, errno))

/* `body` is a macro such as CLOSE, which gets the real call and then the last arguments here. */
#define WRAPPER(type, name, parameters, arguments, body, ...)                                      \
    EXPORTED type name parameters                                                                  \
    {                                                                                              \
        body(real.name arguments, __VA_ARGS__);                                                    \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
