#include "runtime/collector/quota.h"

#include "base/atomic.h"

bool quota_admits(struct collector_desk *desk, uint32_t pid, enum ending ending)
{
    bool has_crashed = ending_is_death(ending);
    uint64_t limit = (uint64_t)CHILDREN_QUOTA * (has_crashed ? 2 : 1);
    if (pid == LOAD_RELAXED(desk->program_pid) || LOAD_RELAXED(desk->children_bytes) < limit)
        return true;
    FETCH_ADD(desk->refused_count, 1);
    return false;
}

void quota_charge(struct collector_desk *desk, uint32_t pid, uint64_t size)
{
    if (pid != LOAD_RELAXED(desk->program_pid))
        FETCH_ADD(desk->children_bytes, size > LEAST_CHARGE ? size : LEAST_CHARGE);
}
