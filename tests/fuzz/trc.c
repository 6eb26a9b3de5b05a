#include "read_all.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    use_as_trace(slice_of("UTTH"), data, size, read_all);
    return 0;
}
