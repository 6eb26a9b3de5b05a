#include "base/random.h"

#include "base/io.h"
#include "base/kernel_call.h"
#include "base/newer_linux.h"

#include <errno.h>

enum {
    WITHOUT_WAITING = 1
};

bool fill_at_random(void *bytes, size_t size)
{
    long result = call_kernel(SYS_getrandom, (long)bytes, (long)size, WITHOUT_WAITING, 0);
    /* The call came with Linux 3.17, and a container's filter refuses what it does not know. */
    if (result == -ENOSYS || result == -EPERM)
        result = read_small_file("/dev/urandom", bytes, size);
    return result == (long)size;
}
