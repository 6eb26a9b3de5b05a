/* Verdicts, with what the script needs to link their evidence to a moment and a thread. */
#ifndef TDFT_VIEWS_HTML_VERDICTS_H
#define TDFT_VIEWS_HTML_VERDICTS_H

#include "views/html/shown.h"

/* An object for each that deserves the room. */
void gen_page_verdicts(const struct page *page, const struct section *section);

#endif
