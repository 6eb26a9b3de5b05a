#include "runtime/omr/omr_trace.h"

#include "base/atomic.h"
#include "runtime/api/emit.h"
#include "template/template.h"

#include <stdarg.h>

enum {
    STAGING_SIZE = 256,
    LONGEST_STAGED_TEXT = 128
};

static inline unsigned char *stage(unsigned char *at, uint64_t value, size_t size)
{
    memcpy(at, &value, sizeof value);
    return at + size;
}

/* Lays the arguments out in one pass. Null for the rare ones that the general path must take. */
static inline unsigned char *stage_arguments(unsigned char *at, const char *spec, va_list list,
                                             uint32_t text_limit)
{
    const unsigned char *end = at + STAGING_SIZE;
    for (; *spec && at < end; spec++) {
        uint8_t kind = (uint8_t)*spec;
        if (kind == SPEC_WORD) {
            at = stage(at, va_arg(list, uintptr_t), sizeof(uintptr_t));
        } else if (kind == SPEC_INT || kind == SPEC_SHORT || kind == SPEC_CHAR) {
            at = stage(at, va_arg(list, unsigned), kind);
        } else if (kind == SPEC_INT64) {
            at = stage(at, va_arg(list, uint64_t), sizeof(uint64_t));
        } else if (kind == SPEC_STRING) {
            struct tdft_text text = tdft_measure(va_arg(list, const char *), -1, text_limit);
            struct tdft_record cursor = {.at = at};
            if (text.size > LONGEST_STAGED_TEXT)
                return NULL;
            tdft_put_text(&cursor, text);
            at = cursor.at;
        } else {
            return NULL;
        }
    }
    return *spec ? NULL : at;
}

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
    struct hit hit = {module, trace_id >> OMR_ID_SHIFT & OMR_ID_MASK, signature, arguments,
                      (trace_id & OMR_FAILED_ASSERTION) && strcmp(signature, "sis") == 0};
    emit_hit(&hit, &(unsigned char){(unsigned char)trace_id});
}

void omr_trace(void *thread, struct omr_module *module, uint32_t trace_id, const char *spec, ...)
{
    (void)thread;
    /* Pairs with the release in init. */
    struct tdft_module *stand_in = LOAD_ACQUIRE(module->link);
    unsigned id = trace_id >> OMR_ID_SHIFT & OMR_ID_MASK;
    if (!stand_in || id >= stand_in->count)
        return;
    spec = spec ? spec : "";
    va_list list;
    if ((trace_id & (OMR_FAILED_ASSERTION | UINT8_MAX)) == TDFT_TO_MAXIMAL) {
        unsigned char staged[STAGING_SIZE + LONGEST_STAGED_TEXT + sizeof(uint64_t)];
        va_start(list, spec);
        const unsigned char *end = stage_arguments(staged, spec, list, stand_in->text_limit);
        va_end(list);
        struct tdft_record record;
        if (end && tdft_record_begin(&record, stand_in, id, (size_t)(end - staged))) {
            tdft_put_bytes(&record, (const char *)staged, (size_t)(end - staged));
            tdft_record_end(&record);
            return;
        }
    }
    va_start(list, spec);
    take_general_path(stand_in, trace_id, spec, &list);
    va_end(list);
}
