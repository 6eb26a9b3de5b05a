#include "probes/wait/libc_locks.h"

#ifdef __GLIBC__

/* Before 2.25 the field was only true or false. */
static uint32_t mark_of_preference(void)
{
    pthread_rwlockattr_t attributes;
    pthread_rwlock_t sample;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init(&sample, &attributes);
    return ((const struct rwlock_fields *)&sample)->preference;
}

bool prefers_writers(const pthread_rwlock_t *lock)
{
    return ((const struct rwlock_fields *)lock)->preference >= mark_of_preference();
}

#else

bool prefers_writers(const pthread_rwlock_t *lock)
{
    (void)lock;
    return false;
}

#endif
