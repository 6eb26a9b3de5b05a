/*
 * A signal does not say whether it was sent to one process or to its group. So a witness waits in
 * the group of `run` and its program: what it has received too, the program already has.
 */
#ifndef TDFT_LIVE_WITNESS_H
#define TDFT_LIVE_WITNESS_H

#include <signal.h>
#include <stdbool.h>

struct witness {
    pid_t pid; /* -1 if it could not be started */
    int connection;
};

/*
 * With all signals blocked. `words` is the program's part of our own argv. If we are killed, the
 * witness kills the program.
 */
struct witness witness_start(pid_t program, char *const words[]);
void witness_stop(const struct witness *witness);

/* Whether it has this signal from this sender. It forgets the signal by being asked. */
bool witness_has(const struct witness *witness, const siginfo_t *info);

/* Stops us by this signal until we are continued, or the program is. */
void stop_like_program(const struct witness *witness, int signal);

#endif
