#include "runtime/life_cycle/recorder_lock.h"

#include "runtime/basics/lock.h"
#include "runtime/life_cycle/fork.h"
#include "runtime/ring/recorder.h"

void recorder_lock(struct guard *guard)
{
    guard_begin(guard);
    notice_fork();
    lock_take(&recorder.lock);
}

void recorder_unlock(const struct guard *guard)
{
    lock_release(&recorder.lock);
    guard_end(guard);
}
