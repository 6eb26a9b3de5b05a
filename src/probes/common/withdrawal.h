/*
 * Programs look for newer functions, such as statx, by dlsym or a weak reference. A wrapper with
 * nothing behind it would mislead them, and would hide the copy that a later library brings.
 */
#ifndef TDFT_PROBES_COMMON_WITHDRAWAL_H
#define TDFT_PROBES_COMMON_WITHDRAWAL_H

#include <stdbool.h>

/* Takes those wrappers out of the loader's sight. Only the first call does anything. */
void withdraw_idle_wrappers(void);

/* What a wrapper is to call. If nothing is behind it, this is a function that fails with ENOSYS. */
void *function_behind(const char *name);

/* False for that stand-in. */
bool is_provided(const void *function);

#endif
