/* State shared by the two halves of the .tdf parser: whole lines, and a tracepoint's attributes. */
#ifndef TDFT_DEFS_TDF_PARSER_H
#define TDFT_DEFS_TDF_PARSER_H

#include "defs/module.h"

struct tdf_parser {
    struct module *module;
    struct diagnostics *diagnostics;
    struct location line;
};

static inline struct location tdf_at(const struct tdf_parser *parser, const char *at)
{
    struct location location = parser->line;
    location.at = at;
    return location;
}

#define TDF_ERROR(parser, at, ...)                                                                 \
    diagnose((parser)->diagnostics, SEVERITY_ERROR, NULL, tdf_at(parser, at), __VA_ARGS__)
#define TDF_WARNING(parser, rule, at, ...)                                                         \
    diagnose((parser)->diagnostics, SEVERITY_WARNING, rule, tdf_at(parser, at), __VA_ARGS__)

/* True if only blanks, semicolons and a // remark are left. */
bool tdf_at_line_end(struct slice rest);

/* Takes everything up to a blank or a remark. */
struct slice tdf_take_token(struct slice *rest);

/* Takes an equals sign and the blanks around it. */
bool tdf_take_equals(struct slice *rest);

/* Takes "a,b" or "a, b" and returns it without blanks. */
const char *tdf_take_list(struct tdf_parser *parser, struct slice *rest);

void tdf_parse_attributes(struct tdf_parser *parser, struct slice rest,
                          struct tdft_definition *definition, struct source_detail *detail);

#endif
