/* How a JVM's heap stood when its recording ended. */
#ifndef TDFT_REPORTS_VERDICT_LAST_COLLECTIONS_H
#define TDFT_REPORTS_VERDICT_LAST_COLLECTIONS_H

#include "reports/verdict/inquiry.h"

/* Adds a sentence on the heap and the pauses, and the last of those as evidence. */
void tell_of_last_collections(const struct inquiry *inquiry);

#endif
