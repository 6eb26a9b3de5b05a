/* The arguments of tdft_emit as the bytes of a record. */
#ifndef TDFT_RUNTIME_DESTINATIONS_ENCODE_H
#define TDFT_RUNTIME_DESTINATIONS_ENCODE_H

#include "template/template.h"

#include <tdftrace/generated.h>

struct encoded_arguments {
    const char *signature;
    const union tdft_argument *arguments;
    bool keeps_nuls; /* set by the caller: as in OMR, a precision is the exact length */
    size_t size;
    size_t stack_size;
    uint16_t
        tags[TEMPLATE_ARGUMENT_LIMIT]; /* of the strings, measured once since they may change */
};

void arguments_measure(struct encoded_arguments *encoded, const char *signature,
                       const union tdft_argument *arguments, uint32_t text_limit);
void arguments_write(const struct encoded_arguments *encoded, struct tdft_record *record);

#endif
