/* Which JVM wrote a verbose GC log. Most of its rotated files do not say. */
#ifndef TDFT_ANALYSIS_LOG_OWNERS_H
#define TDFT_ANALYSIS_LOG_OWNERS_H

#include "analysis/life.h"

/* After the traces and javacores. A log that fits none of their lives gets one of its own. */
void place_gc_logs(life_list *lives, const struct model *model);

#endif
