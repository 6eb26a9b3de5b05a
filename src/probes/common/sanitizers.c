#include "probes/common/interpose.h"

/*
 * For programs whose ASAN_OPTIONS a script has replaced. A program's own function of this name
 * comes before ours, and `tdftrace run` sets the variable for those.
 */
EXPORTED const char *__asan_default_options(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return ASAN_MAY_COME_LATER;
}
