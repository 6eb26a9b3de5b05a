/* The listing that `tdftrace format` prints. */
#ifndef TDFT_EXPORT_TEXT_H
#define TDFT_EXPORT_TEXT_H

#include "reader/cursor.h"

struct text_style {
    bool indent;
    bool colour;
    bool show_names;
    bool show_stacks;
};

bool export_text(struct trace *trace, const struct filter *filter, struct text_style style, int fd);

#endif
