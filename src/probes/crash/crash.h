/* The runtime catches crashes. The probes start that, and tell it what the program does. */
#ifndef TDFT_PROBES_CRASH_CRASH_H
#define TDFT_PROBES_CRASH_CRASH_H

#include "probes/common/interpose.h"
#include "runtime/crash/catching.h"

#define CATCHING tdft_private_crash_catching()

/* After the modules have loaded. It also turns the probe on if the option `crash` asks for it. */
void start_crash_probe(void);
void crash_thread_start(void);

/* Around a call by which a thread or a program inherits the signal mask. */
bool before_mask_is_inherited(void);
void after_mask_was_inherited(void); /* only if the first returned true */

#endif
