/* A report's notes, tables, charts and flame graphs. */
#ifndef TDFT_VIEWS_HTML_SECTIONS_H
#define TDFT_VIEWS_HTML_SECTIONS_H

#include "views/html/shown.h"

void gen_section(const struct page *page, const struct section *section);

#endif
