/* Every thread of every javacore as a table, since a javacore has no events to look through. */
#ifndef TDFT_VIEWS_HTML_JAVACORES_H
#define TDFT_VIEWS_HTML_JAVACORES_H

#include "reports/common/section.h"

/* The section has data if any javacore lists a thread. The caller frees it. */
void list_java_threads(struct section *section, const struct model *model);

#endif
