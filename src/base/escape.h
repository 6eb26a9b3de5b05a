/* Traced bytes made safe to show. */
#ifndef TDFT_BASE_ESCAPE_H
#define TDFT_BASE_ESCAPE_H

#include "base/sink.h"

/* The size of the well-formed UTF-8 character at the front of `text`, or 0. */
size_t utf8_character(struct slice text, uint32_t *code);

/* True if every byte is printable ASCII. */
bool is_plain_text(struct slice text);

/* Spells out control characters, direction overrides and bytes that are not UTF-8. */
void escape_for_terminal(struct sink *out, struct slice text);

/* The same line by line, so that the line feeds stay. */
void escape_lines_for_terminal(struct sink *out, struct slice text);

/* Copies valid JSON, with \u escapes for the characters that it allows and a terminal acts on. */
void escape_json_for_terminal(struct sink *out, struct slice json);

/* The characters in escaped text, counted up to `limit`. Wide characters count as one. */
size_t terminal_width(struct slice text, size_t limit);

/* Puts U+FFFD in place of each ill-formed sequence. */
void repair_utf8(struct sink *out, struct slice text);

#endif
