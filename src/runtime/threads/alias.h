/*
 * The id and name by which a JVM knows a thread. Records then have them in place of the kernel's.
 */
#ifndef TDFT_RUNTIME_THREADS_ALIAS_H
#define TDFT_RUNTIME_THREADS_ALIAS_H

#include <stdint.h>

enum {
    ALIAS_NAME_SIZE = 128
};

struct thread_alias {
    uint64_t id;
    char name[ALIAS_NAME_SIZE];
};

#endif
