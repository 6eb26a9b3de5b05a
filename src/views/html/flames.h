/* Flame graphs of the whole run, from a report's call tree or from its tables of stacks. */
#ifndef TDFT_VIEWS_HTML_FLAMES_H
#define TDFT_VIEWS_HTML_FLAMES_H

#include "views/html/shown.h"

/* An object for each that the section has. */
void gen_flames(const struct page *page, const struct section *section);

#endif
