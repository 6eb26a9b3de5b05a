#include "jvm_files/javacore/reading.h"

bool is_javacore(const struct input *input, struct slice start)
{
    (void)input, (void)start;
    return false;
}

bool read_javacore(struct model *model, struct input *input)
{
    (void)model, (void)input;
    return false;
}
