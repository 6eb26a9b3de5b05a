#include "defs/tdf.h"
#include "defs/lint.h"
#include "gen/native.h"
#include "gen/omr.h"
#include "read_all.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Files with NUL bytes are refused before they reach the parser. */
    if (size == 0 || memchr(data, '\0', size))
        return 0;
    struct diagnostics diagnostics = {.stream = fopen("/dev/null", "we")};
    struct module *module =
        tdf_parse("fuzz.tdf", (struct slice){(const char *)data, size}, &diagnostics);
    if (module) {
        struct sink out = sink_growing();
        lint_module(module, 1, &diagnostics);
        put_native_header(&out, module, true);
        put_native_source(&out, module, true);
        if (omr_accepts(module, false, &diagnostics)) {
            put_omr_header(&out, module, 1);
            put_omr_source(&out, module);
        }
        sink_free(&out);
    }
    module_destroy(module);
    fclose(diagnostics.stream);
    return 0;
}
