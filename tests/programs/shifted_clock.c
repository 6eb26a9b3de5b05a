/*
 * Linked with the subject, this adds to the system clock the seconds that the symbolic link "shift"
 * has as its target. So a test can step the clock for all its processes at once.
 */
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long read_shift(void)
{
    int error = errno;
    char text[32] = "";
    long shift = readlink("shift", text, sizeof text - 1) > 0 ? strtol(text, NULL, 10) : 0;
    errno = error;
    return shift;
}

__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)
        now->tv_sec += read_shift();
    return result;
}
