/*
 * An allocator that traces while it holds its lock, in a process that forks and then aborts
 * there.
 */
#include "ut_t.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef TDFTRACE_SANITIZED
#define OWN(name) replacement_##name
#else
#define OWN(name) name
#endif

enum {
    FATAL_SIZE = 666
};

static _Alignas(16) char heap[8 << 20];
static size_t used;
static bool is_locked;

void *OWN(malloc)(size_t size)
{
    /* The recorder calling back in would find the lock taken. */
    if (__atomic_exchange_n(&is_locked, true, __ATOMIC_ACQUIRE))
        _exit(98);
    Trc_T_signal((uint64_t)size);
    if (size == FATAL_SIZE)
        abort();
    void *block = heap + used;
    used += (size + 15) / 16 * 16;
    __atomic_store_n(&is_locked, false, __ATOMIC_RELEASE);
    return block;
}

void *OWN(calloc)(size_t count, size_t size)
{
    return OWN(malloc)(count * size);
}

void OWN(free)(void *block)
{
    (void)block;
}

int main(void)
{
    void *(*volatile allocate)(size_t) = OWN(malloc);
    if (fork() == 0) {
        for (int i = 0; i < 100000; i++)
            allocate(7);
        return 0;
    }
    wait(NULL);
    return allocate(FATAL_SIZE) != NULL;
}
