/* The option `crash`. With no probes in front of libc, its functions are redirected in place. */
#ifndef TDFT_RUNTIME_CRASH_OPTION_H
#define TDFT_RUNTIME_CRASH_OPTION_H

/* Outside any guard. It does nothing the second time. */
void catch_crashes_if_asked(void);

#endif
