/* Values turned into text. A dialect is one way of spelling them. */
#ifndef TDFT_TEMPLATE_RENDER_H
#define TDFT_TEMPLATE_RENDER_H

#include "template/value.h"

#define CUT_MARK "...[cut]"

typedef void dialect_fn(struct sink *out, const struct piece *piece, const struct value *value);

/* What C's printf gives, except that a pointer is 0x and lower-case hexadecimal. */
dialect_fn spell_as_printf;

/* `values` has one entry for each piece that stores something. */
void render_pieces(struct sink *out, const struct piece *pieces, size_t count,
                   const struct value *values, dialect_fn *spell);

/* Renders the arguments of tdft_emit_sized from the template's text. Either array may be null. */
void render_arguments(struct sink *out, struct slice format, const union tdft_argument *arguments,
                      const int32_t *sizes, uint32_t text_limit);

#endif
