/*
 * An excerpt as compressed columns, in base 64. page/columns.js reads them.
 *
 * Inflated, it is a run of parts, each with its size before it: JSON, then the columns of
 * enum column_name. Sizes and numbers are LEB128, and differences are zigzagged. Events come
 * thread by thread, in the order of the JSON's `threads`.
 */
#ifndef TDFT_VIEWS_HTML_COLUMNS_H
#define TDFT_VIEWS_HTML_COLUMNS_H

#include "views/html/excerpt.h"
#include "views/html/shown.h"

/* `page` gives the origin and the limits. Its generator is not used. */
void put_columns(struct sink *out, struct page page, const struct scene *scene,
                 const struct excerpt *excerpt);

#endif
