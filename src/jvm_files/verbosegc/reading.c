#include "jvm_files/verbosegc/reading.h"

bool is_gc_log(const struct input *input, struct slice start)
{
    (void)input, (void)start;
    return false;
}

bool read_gc_log(struct model *model, struct input *input)
{
    (void)model, (void)input;
    return false;
}
