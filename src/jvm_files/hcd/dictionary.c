#include "jvm_files/hcd/dictionary.h"

bool is_method_dictionary(const struct input *input, struct slice start)
{
    (void)input, (void)start;
    return false;
}

bool read_method_dictionary(struct model *model, struct input *input)
{
    (void)model, (void)input;
    return false;
}
