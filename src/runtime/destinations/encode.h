/* The arguments of tdft_emit as the bytes of a record. */
#ifndef TDFT_RUNTIME_DESTINATIONS_ENCODE_H
#define TDFT_RUNTIME_DESTINATIONS_ENCODE_H

#include "layout/format.h"
#include "layout/jvm_recording.h"
#include "template/template.h"

#include <tdftrace/generated.h>

struct encoded_arguments {
    const char *signature;
    const union tdft_argument *arguments;
    bool keeps_nuls;              /* set by the caller */
    const int32_t *sizes;         /* likewise; as for tdft_emit_sized, or null */
    struct stacked_event stacked; /* likewise; it goes first, unless its number is 0 */
    size_t size;
    size_t stack_size;
    uint16_t
        tags[TEMPLATE_ARGUMENT_LIMIT]; /* of the strings, measured once since they may change */
};

/* As in OMR, a precision is then the exact length. */
static inline bool keeps_nuls(const struct tdft_module *module)
{
    return module->flags & (MODULE_PRIVATE_ACTIVE | MODULE_OF_JVM);
}

static inline struct tdft_text text_measure(const char *bytes, int32_t precision, uint32_t limit,
                                            bool with_nuls)
{
    struct tdft_text text = tdft_measure(bytes, precision, limit);
    if (with_nuls && bytes && precision >= 0) {
        text.size = (uint32_t)precision < limit ? (uint32_t)precision : limit;
        text.tag = (uint16_t)(text.size | ((uint32_t)precision > limit ? TDFT_TEXT_CUT : 0));
    }
    return text;
}

void arguments_measure(struct encoded_arguments *encoded, const char *signature,
                       const union tdft_argument *arguments, uint32_t text_limit);
void arguments_write(const struct encoded_arguments *encoded, struct tdft_record *record);

#endif
