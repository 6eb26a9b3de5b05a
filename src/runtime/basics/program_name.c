#include "runtime/basics/program_name.h"

#include "base/slice.h"

#include <errno.h>
#include <limits.h>

const char *program_name(void)
{
    static char name[NAME_MAX + 1];
    if (!name[0])
        slice_copy(name, sizeof name, slice_of(program_invocation_short_name));
    return name;
}
