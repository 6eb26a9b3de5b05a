/* uthash, made to run out of memory in the same way as everything else. */
#ifndef TDFT_BASE_HASH_H
#define TDFT_BASE_HASH_H

#include "base/memory.h"

#define HASH_NONFATAL_OOM 1
#define uthash_nonfatal_oom(item) out_of_memory()

#include <uthash.h>

#endif
