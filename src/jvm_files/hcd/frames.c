#include "jvm_files/hcd/frames.h"

bool is_hcd_frames(const struct input *input, struct slice start)
{
    (void)input, (void)start;
    return false;
}

struct input *join_hcd_frames(struct input *input)
{
    return input;
}
