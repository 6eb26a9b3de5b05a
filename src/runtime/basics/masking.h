/* Blocking signals for a while, through libc so that sanitizers and the probes know of it. */
#ifndef TDFT_RUNTIME_BASICS_MASKING_H
#define TDFT_RUNTIME_BASICS_MASKING_H

#include <signal.h>

void block_all_signals(sigset_t *earlier);

/*
 * Undoes any blocking since. SIG_SETMASK would also unblock libc's own signals, and on musl a
 * timer's thread would then die of its next expiry.
 */
void unblock_signals_since(const sigset_t *earlier);

#endif
