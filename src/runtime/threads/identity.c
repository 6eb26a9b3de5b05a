#include "runtime/threads/identity.h"

#include "base/task.h"
#include "runtime/ring/recorder.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

uint32_t own_thread_id(void)
{
    /* A vfork child runs on its parent thread's memory. That thread's CPU clock encodes its id. */
    clockid_t clock = 0;
    pthread_getcpuclockid(pthread_self(), &clock);
    uint32_t libcs = (uint32_t) ~(clock >> 3);
    uint32_t kernels = (uint32_t)calling_thread();
    return kernels == libcs || (uint32_t)calling_process() == recorder.identity.pid ? kernels
                                                                                    : libcs;
}

void own_thread_name(char name[THREAD_NAME_SIZE])
{
    memset(name, 0, THREAD_NAME_SIZE);
    prctl(PR_GET_NAME, name);
}
