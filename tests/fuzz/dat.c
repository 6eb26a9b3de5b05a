#include "defs/dat.h"
#include "defs/compare.h"
#include "read_all.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    module_list modules = {0};
    struct diagnostics quiet = {0};
    if (dat_parse("fuzz.dat", (struct slice){(const char *)data, size}, &modules, &quiet) &&
        modules.count > 0)
        compare_modules(modules.items[0], modules.items[modules.count - 1], &quiet);
    module_list_free(&modules);
    return 0;
}
