/* The sampler shares its signal with the program, which never sees the difference. */
#ifndef TDFT_PROBES_CPU_H
#define TDFT_PROBES_CPU_H

#include <signal.h>
#include <stdbool.h>

bool sampler_owns(int number);
int sampler_share_signal(const struct sigaction *action, struct sigaction *earlier);

#endif
