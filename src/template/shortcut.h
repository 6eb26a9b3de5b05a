/*
 * The renderer's fast path: from stored bytes straight to text, for a message that has only plain
 * integers and strings, and is all printable ASCII. Nearly every real message is.
 */
#ifndef TDFT_TEMPLATE_SHORTCUT_H
#define TDFT_TEMPLATE_SHORTCUT_H

#include "base/memory.h"
#include "template/value.h"

enum {
    SHORTCUT_SLACK = 64
};

struct shortcut;

/* Null if the template needs the general renderer. */
const struct shortcut *shortcut_compile(const struct piece *pieces, size_t count,
                                        const struct encoding *encoding, struct arena *arena);

/* The same, but it declines a string that has a quotation mark or a backslash. */
const struct shortcut *shortcut_compile_for_json(const struct piece *pieces, size_t count,
                                                 const struct encoding *encoding,
                                                 struct arena *arena);

/* Appends what spell_as_printf would, or returns false and appends nothing. */
bool shortcut_render(const struct shortcut *shortcut, struct slice payload, struct sink *out);

/* The same but faster, for a payload with SHORTCUT_SLACK readable bytes after it. */
bool shortcut_render_padded(const struct shortcut *shortcut, struct slice payload,
                            struct sink *out);

#endif
