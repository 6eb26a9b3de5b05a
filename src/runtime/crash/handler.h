/* The handler of the fatal signals. It passes each to the program's own, or lets it kill. */
#ifndef TDFT_RUNTIME_CRASH_HANDLER_H
#define TDFT_RUNTIME_CRASH_HANDLER_H

#include <signal.h>

/* `programs_sigaltstack` is the function as the program sees it. */
void handler_prepare(int (*programs_sigaltstack)(const stack_t *, stack_t *));

#endif
