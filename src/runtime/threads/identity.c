#include "runtime/threads/identity.h"

#include "runtime/ring/recorder.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

uint32_t own_thread_id(void)
{
    if ((uint32_t)getpid() == recorder.identity.pid)
        return (uint32_t)gettid();
    /* A vfork child runs on its parent thread's memory. That thread's CPU clock encodes its id. */
    clockid_t clock = 0;
    pthread_getcpuclockid(pthread_self(), &clock);
    return (uint32_t) ~(clock >> 3);
}

void own_thread_name(char name[THREAD_NAME_SIZE])
{
    memset(name, 0, THREAD_NAME_SIZE);
    prctl(PR_GET_NAME, name);
}
