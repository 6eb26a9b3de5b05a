/* A program run to its end, with the signals that are meant for it passed on. */
#ifndef TDFT_LIVE_CHILD_H
#define TDFT_LIVE_CHILD_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

struct child_outcome {
    pid_t pid;
    int exit_status; /* as a shell would give it */
    int signal;      /* 0 if it exited */
};

/* False, with errno, if the program could not be started. */
bool run_child(char *const argv[], struct child_outcome *outcome);

/* The file that execvp would run. False, with errno, if there is none. */
bool find_program(const char *program, char path[PATH_MAX]);

#endif
