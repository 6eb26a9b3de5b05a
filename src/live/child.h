/* A program run to its end, with the signals and limits that we were given. */
#ifndef TDFT_LIVE_CHILD_H
#define TDFT_LIVE_CHILD_H

#include "live/memory_group.h"
#include "live/witness.h"

#include <limits.h>

struct child {
    char *const *words; /* a part of our own argv */
    sigset_t mask;
    pid_t pid;
    struct witness witness;
    int exit_status;        /* as a shell would give it */
    int signal;             /* 0 if it exited */
    bool was_interrupted;   /* it died of a SIGINT that went to the whole group */
    uint64_t peak_resident; /* bytes: its own, or those of the largest child that it awaited */
    struct memory_figures memory_at_start;
    struct memory_figures memory_at_end; /* only if it failed */
};

/* From here on, a write to a closed pipe or past the size limit fails, and does not end us. */
void child_prepare(struct child *child, char *const words[]);

/* False, with errno, if the program could not be started. */
bool child_start(struct child *child);
void child_await(struct child *child);

/* How many processes of its cgroup the kernel killed for memory meanwhile. */
uint64_t child_oom_kills(const struct child *child);

/* Ends us as the program ended. */
_Noreturn void child_pass_on_end(const struct child *child);

/* The file that execvp would run. False, with errno, if there is none. */
bool find_program(const char *program, char path[PATH_MAX]);

#endif
