/* Whether system calls are being filtered, which may make an unexpected one fatal. */
#ifndef TDFT_LOADER_SANDBOX_H
#define TDFT_LOADER_SANDBOX_H

#include <stdint.h>

/*
 * A number that grows with each seccomp filter that this thread gains or inherits, or UINT64_MAX if
 * it is unknown. It makes only calls that the loader makes too.
 */
uint64_t sandbox_depth(void);

#endif
