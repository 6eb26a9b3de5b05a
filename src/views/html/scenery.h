/* What the timeline shows around the events: processes, threads, coverage, pauses and dumps. */
#ifndef TDFT_VIEWS_HTML_SCENERY_H
#define TDFT_VIEWS_HTML_SCENERY_H

#include "views/html/excerpt.h"
#include "views/html/shown.h"

/* Members of the open object. Only threads with events in the excerpt are listed, in its order. */
void gen_scenery(const struct page *page, const struct scene *scene, const struct excerpt *excerpt);

#endif
