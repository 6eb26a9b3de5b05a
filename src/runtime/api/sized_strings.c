/* The general path of events that have a std::string or a std::string_view. */
#include "runtime/api/emit.h"

#include <tdftrace/cxx_strings.h>

void tdft_emit_sized(struct tdft_module *module, unsigned id, const char *signature,
                     const union tdft_argument *arguments, const int32_t *sizes)
{
    for (size_t i = 0; signature[i]; i++) {
        if (signature[i] == 'c')
            tdft_note_code((uintptr_t)arguments[i].integer);
        else if (signature[i] == 'k')
            tdft_note_stack((int32_t)arguments[i - 1].integer, arguments[i].text);
    }
    struct hit hit = {
        .module = module, .id = id, .signature = signature, .arguments = arguments, .sizes = sizes};
    this_thread.caller = __builtin_return_address(0);
    emit_hit(&hit, NULL);
}
