/* Variadic arguments, which a spec of OMR's describes, laid out as a record's bytes. */
#ifndef TDFT_RUNTIME_OMR_SPEC_STAGING_H
#define TDFT_RUNTIME_OMR_SPEC_STAGING_H

#include "runtime/destinations/staged.h"
#include "runtime/omr/omr_abi.h"
#include "runtime/omr/words.h"

/* Returns their size, which is STAGED_LIMIT or more if they were not all staged. */
TDFT_INLINE size_t stage_arguments(unsigned char *stage, const struct tdft_module *module,
                                   const char *spec, struct words words)
{
    static const uint8_t integer_sizes[UINT8_MAX + 1] = {[SPEC_CHAR] = 1,
                                                         [SPEC_SHORT] = 2,
                                                         [SPEC_INT] = 4,
                                                         [SPEC_INT64] = 8,
                                                         [SPEC_WORD] = sizeof(void *)};
    unsigned char *at = stage;
    unsigned char *limit = stage + STAGED_LIMIT;
    for (const uint8_t *kind = (const uint8_t *)spec; *kind && at < limit; kind++) {
        size_t size = integer_sizes[*kind];
        if (!TDFT_UNLIKELY(size == 0)) {
            at = stage_number(at, take_integer(&words, size), size);
        } else if (*kind == SPEC_STRING) {
            at = stage_text(at, limit, take_text(&words), -1, module);
        } else if (*kind == SPEC_PRECISION && *++kind == SPEC_STRING) {
            int32_t precision = (int32_t)take_integer(&words, sizeof precision);
            at = stage_text(at, limit, take_text(&words), precision, module);
        } else {
            return STAGED_LIMIT;
        }
    }
    return (size_t)(at - stage);
}

#endif
