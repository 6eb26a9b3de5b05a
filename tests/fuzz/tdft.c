#include "layout/format.h"
#include "read_all.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_all(slice_of(SEGMENT_MAGIC), data, size);
    return 0;
}
