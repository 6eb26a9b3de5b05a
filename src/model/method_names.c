#include "model/method_names.h"

void method_names_destroy(struct method_names *names)
{
    free(names);
}
