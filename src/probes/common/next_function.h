/* For a wrapper whose function no other file needs: the definition that it stands in front of. */
#ifndef TDFT_PROBES_COMMON_NEXT_FUNCTION_H
#define TDFT_PROBES_COMMON_NEXT_FUNCTION_H

#include "base/atomic.h"
#include "probes/common/withdrawal.h"

/* Defines next_NAME(). It is looked up at the start, while no library can be unloaded. */
#define NEXT_FUNCTION(name)                                                                        \
    static __typeof__(&(name)) next_##name(void)                                                   \
    {                                                                                              \
        static __typeof__(&(name)) known;                                                          \
        __typeof__(&(name)) found = LOAD_RELAXED(known);                                           \
        if (!found) {                                                                              \
            *(void **)&found = function_behind(#name);                                             \
            STORE_RELAXED(known, found);                                                           \
        }                                                                                          \
        return found;                                                                              \
    }                                                                                              \
    __attribute__((constructor)) static void find_##name(void)                                     \
    {                                                                                              \
        next_##name();                                                                             \
    }

#endif
