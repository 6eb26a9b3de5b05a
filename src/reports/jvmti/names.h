/* The names of error codes and events, as the interfaces spell them. */
#ifndef TDFT_REPORTS_JVMTI_NAMES_H
#define TDFT_REPORTS_JVMTI_NAMES_H

#include "base/slice.h"

/* Without JVMTI_ERROR_. Null for a code that has no name. */
const char *jvmti_error_name(int64_t code);

/* In full, since they have no common prefix. Null for a code that has no name. */
const char *omr_error_name(int64_t code);

/* The event that the hook delivers, or null if none is known. `hook` lacks "jvmtiHook". */
const char *event_of_hook(struct slice hook);

#endif
