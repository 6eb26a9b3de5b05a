#include "runtime/basics/warn.h"

#include "base/atomic.h"
#include "base/io.h"
#include "base/sink.h"
#include "base/weak.h"
#include "runtime/basics/guard.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

static struct stat original_stderr;

/* The drain thread's lines. */
static struct {
    size_t size;
    size_t delivered_size;
    char text[2048];
} deferred;

void warn_init(void)
{
    fstat(STDERR_FILENO, &original_stderr);
}

void write_stderr(struct slice text)
{
    struct guard guard;
    guard_begin(&guard);
    sigset_t pending;
    sigpending(&pending);
    if (!write_all(STDERR_FILENO, text.data, text.size) && (errno == EPIPE || errno == EFBIG)) {
        int raised = errno == EPIPE ? SIGPIPE : SIGXFSZ;
        sigset_t ours;
        sigemptyset(&ours);
        sigaddset(&ours, raised);
        if (!sigismember(&pending, raised))
            sigtimedwait(&ours, NULL, &(struct timespec){0});
    }
    guard_end(&guard);
}

static void write_if_still_stderr(struct slice text)
{
    struct guard guard;
    guard_begin(&guard);
    struct stat now;
    if (fstat(STDERR_FILENO, &now) == 0 && now.st_dev == original_stderr.st_dev &&
        now.st_ino == original_stderr.st_ino)
        write_stderr(text);
    guard_end(&guard);
}

static void defer(struct slice line)
{
    if (line.size > sizeof deferred.text - deferred.size)
        return;
    memcpy(deferred.text + deferred.size, line.data, line.size);
    /* Pairs with the acquire in warn_deliver_deferred. */
    STORE_RELEASE(deferred.size, deferred.size + line.size);
}

void warn_deliver_deferred(void)
{
    size_t end = LOAD_ACQUIRE(deferred.size);
    size_t start = LOAD_RELAXED(deferred.delivered_size);
    if (start < end && COMPARE_EXCHANGE(deferred.delivered_size, start, end))
        write_if_still_stderr((struct slice){deferred.text + start, end - start});
}

void warn(const char *first, ...)
{
    char buffer[1024];
    struct sink line = sink_over(buffer, sizeof buffer);
    sink_text(&line, "tdftrace: ");
    va_list parts;
    va_start(parts, first);
    for (const char *part = first; part; part = va_arg(parts, const char *))
        sink_text(&line, part);
    va_end(parts);
    sink_char(&line, '\n');

    if (this_thread.has_own_descriptors)
        defer(sink_slice(&line));
    else
        write_if_still_stderr(sink_slice(&line));
}

#ifdef __GLIBC__
/* glibc's strerror translates, and so locks and allocates. Its table was public until 2.32. */
const char *untranslated_error(int error) IF_LIBC_HAS(strerrordesc_np);
extern const char *const error_table[] IF_LIBC_HAS(_sys_errlist);

static const char *libcs_text(int error)
{
    if (untranslated_error)
        return untranslated_error(error);
    return error_table && error >= 0 && error <= EHWPOISON ? error_table[error] : NULL;
}
#else
static const char *libcs_text(int error)
{
    return strerror(error);
}
#endif

const char *error_text(int error)
{
    if (error == ELOOP)
        return "it is a symbolic link";
    if (error == ESPIPE)
        return "it is not a regular file";
    if (error == EPERM)
        return "it is not this user's own";
    const char *text = libcs_text(error);
    return text ? text : "unknown error";
}
