/* The subject runs the steps named on its command line, such as "ticks=10 abort". */
#ifndef TDFT_TESTS_PROGRAMS_STEPS_H
#define TDFT_TESTS_PROGRAMS_STEPS_H

#include "older_libc.h"
#include "ticks.h"
#include "ut_t.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct step {
    const char *name;
    void (*run)(const char *value);
};

extern const struct step event_steps[], control_steps[], thread_steps[], process_steps[],
    signal_steps[], name_steps[];

/* Each thread numbers its ticks from 0. Returns how many it has fired. */
uint64_t tick(void);

long number(const char *value);

/* For "A,B". */
long second_number(const char *value);

void require(bool condition, const char *what);
pthread_t start_thread(void *(*run)(void *), void *argument);

#endif
