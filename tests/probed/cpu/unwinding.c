/* Interrupts itself all over libc, and compares the probes' unwinder with libgcc's. */
#include "../../../src/unwind/unwind.h"

#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

enum {
    HANDLER_FRAMES = 2,
    WORD_COUNT = 50
};

static volatile sig_atomic_t compared;
static volatile sig_atomic_t different;

static void compare(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    int error = errno;
    void *ours[FRAME_LIMIT];
    void *theirs[FRAME_LIMIT];
    int depth = unwind(context, ours);
    int is_same = backtrace(theirs, FRAME_LIMIT) == depth + HANDLER_FRAMES;
    for (int i = 0; is_same && i < depth; i++) {
        /* Ours is one more below a signal frame. */
        is_same = (size_t)((char *)ours[i] - (char *)theirs[i + HANDLER_FRAMES]) <= (i > 0);
    }
    different += !is_same;
    compared++;
    errno = error;
}

static int by_value(const void *left, const void *right)
{
    return strtod(left, NULL) < strtod(right, NULL) ? -1 : 1;
}

/* Its frame is realigned, and has a part of variable size. */
static void exercise(int seed)
{
    _Alignas(64) char words[WORD_COUNT][32];
    char copy[32 + seed % 64];
    for (int i = 0; i < WORD_COUNT; i++) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        snprintf(copy, sizeof copy, "%g", (double)now.tv_nsec / (i + 1));
        memcpy(words[i], copy, sizeof words[i]);
    }
    qsort(words, WORD_COUNT, sizeof words[0], by_value);
}

int main(void)
{
    void *first;
    backtrace(&first, 1); /* loads libgcc */
    sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = compare, .sa_flags = SA_SIGINFO}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = exercise}, NULL);
    for (int round = 0; compared < 2000; round++) {
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1 + round % 100}, NULL);
        if (round % 2)
            exercise(round);
        else
            (void)raise(SIGUSR1);
    }
    printf("%d\n", different);
    return 0;
}
