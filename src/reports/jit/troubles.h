/* What goes wrong in the JIT as a whole: full caches, crashes, and code that is thrown away. */
#ifndef TDFT_REPORTS_JIT_TROUBLES_H
#define TDFT_REPORTS_JIT_TROUBLES_H

#include "model/message.h"
#include "reports/common/groups.h"
#include "reports/common/section.h"

enum jit_trouble {
    JIT_FATAL_CRASH,
    JIT_SURVIVED_CRASH,
    JIT_CODE_CACHE_FULL,
    JIT_DATA_CACHE_FULL,
    JIT_MANY_FAILURES,
    JIT_NO_SCRATCH_MEMORY,
    JIT_AOT_UNUSABLE,
    JIT_CODE_OUTDATED,
    JIT_CODE_UNLOADED,
    JIT_TROUBLE_COUNT
};

/* A zeroed one is empty. */
struct jit_troubles {
    struct {
        uint64_t count;
        int64_t first_ns;
        struct short_text method; /* of the first crash */
    } kinds[JIT_TROUBLE_COUNT];
};

void count_jit_trouble(struct jit_troubles *troubles, enum jit_trouble kind,
                       const struct event *event, const struct arguments *arguments);

/* Adds their table, and a finding for each that matters. */
void add_jit_troubles(const struct jit_troubles *troubles, struct section *section);

#endif
