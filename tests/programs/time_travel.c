/* Fires a note, moves the clocks by the seconds in its argument, and fires another. */
#include "ut_t.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static long shift;

int clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (clock == CLOCK_REALTIME || shift > 0)
        now->tv_sec += shift;
    return result;
}

int main(int argc, char **argv)
{
    Trc_T_note("before");
    shift = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    usleep(600000);
    Trc_T_note("after");
    return 0;
}
