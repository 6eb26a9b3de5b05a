/* Programs for the cpu probe. Each case is a function, chosen by its name on the command line. */
#ifndef TESTS_PROBED_CPU_CASES_H
#define TESTS_PROBED_CPU_CASES_H

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))

enum {
    WORK_MS = 200
};

_Noreturn void fail(const char *condition);
int64_t thread_time_us(void);

/* Uses CPU time, with little stack. The total is printed at the end. */
void work(int ms);
void *work_in_thread(void *ms);
void count_as_work(int64_t us);

void run_thread(void *(*function)(void *), void *argument);
/* With an inaccessible page below it. */
char *guarded_stack(size_t size);
void handle(int number, void (*handler)(int), int flags);

#endif
