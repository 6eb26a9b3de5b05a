#include "runtime/omr/omr_trace.h"

#include "base/atomic.h"
#include "runtime/api/emit.h"
#include "runtime/api/quick_path.h"
#include "runtime/omr/spec_staging.h"
#include "template/template.h"

#include <stdarg.h>

static char take_argument(uint8_t kind, va_list *list, union tdft_argument *argument)
{
    switch (kind) {
    case SPEC_STRING:
        argument->text = va_arg(*list, const char *);
        return 's';
    case SPEC_WORD:
        argument->integer = va_arg(*list, uintptr_t);
        return 'z';
    case SPEC_INT64:
        argument->integer = va_arg(*list, uint64_t);
        return 'l';
    case SPEC_LONG_DOUBLE:
        argument->real = (double)va_arg(*list, long double);
        return 'd';
    case SPEC_FLOAT:
    case SPEC_DOUBLE:
        argument->real = va_arg(*list, double);
        return 'd';
    default:
        argument->integer = va_arg(*list, unsigned);
        if (kind == SPEC_PRECISION)
            return 'n';
        if (kind == SPEC_CHAR)
            return 'b';
        return kind == SPEC_SHORT ? 'h' : 'i';
    }
}

__attribute__((noinline)) static void
take_general_path(struct tdft_module *module, uint32_t trace_id, const char *spec, va_list *list)
{
    union tdft_argument arguments[2 * TEMPLATE_ARGUMENT_LIMIT];
    char signature[COUNT_OF(arguments) + 1];
    size_t count = 0;
    for (size_t values = 0;
         spec[count] && values < TEMPLATE_ARGUMENT_LIMIT && count < COUNT_OF(arguments); count++) {
        signature[count] = take_argument((uint8_t)spec[count], list, &arguments[count]);
        values += signature[count] != 'n';
    }
    signature[count] = '\0';
    unsigned id = trace_id >> OMR_ID_SHIFT & OMR_ID_MASK;
    unsigned char destinations = (unsigned char)trace_id;
    if ((trace_id & OMR_FAILED_ASSERTION) && strcmp(signature, "sis") == 0)
        emit_hit(&(struct hit){.module = module,
                               .id = id,
                               .signature = signature,
                               .arguments = arguments,
                               .is_failed_assertion = true},
                 &destinations);
    else
        emit_to(module, id, signature, arguments, destinations);
}

void omr_trace(void *thread, struct omr_module *module, uint32_t trace_id, const char *spec, ...)
{
    (void)thread;
    /* Pairs with the release in init. */
    struct tdft_module *stand_in = LOAD_ACQUIRE(module->link);
    unsigned id = trace_id >> OMR_ID_SHIFT & OMR_ID_MASK;
    if (TDFT_UNLIKELY(!stand_in || id >= stand_in->count))
        return;
    spec = spec ? spec : "";
    if (!TDFT_UNLIKELY((trace_id & (OMR_FAILED_ASSERTION | UINT8_MAX)) != TDFT_TO_MAXIMAL)) {
        unsigned char stage[STAGE_SIZE];
        va_list list;
        va_start(list, spec);
        size_t size = stage_arguments(stage, stand_in, spec, words_of(&list));
        va_end(list);
        struct tdft_record record;
        if (size < STAGED_LIMIT && tdft_record_begin(&record, stand_in, id, size)) {
            put_staged(&record, (struct slice){(const char *)stage, size});
            tdft_record_end(&record);
            return;
        }
    }
    this_thread.caller = __builtin_return_address(0);
    /* A list of its own, so that the first can stay in registers. */
    va_list again;
    va_start(again, spec);
    take_general_path(stand_in, trace_id, spec, &again);
    va_end(again);
}
