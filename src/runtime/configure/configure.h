/* Option strings applied to this process. */
#ifndef TDFT_RUNTIME_CONFIGURE_CONFIGURE_H
#define TDFT_RUNTIME_CONFIGURE_CONFIGURE_H

#include "base/slice.h"

/* Options to start with in place of TDFTRACE, or null. Under the recorder's lock. */
void configure_preset(const char *options);

/* Fills in the recorder's start-up options and its draft. Returns whether to start suspended. */
bool configure_from_environment(void);

/* Under the recorder's lock. The complaint, empty on success, lasts until that is released. */
bool configure_at_run_time(struct slice options, struct slice *complaint);

#endif
