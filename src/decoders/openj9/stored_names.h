/* From the name in an event, such as "pool(j9vm)", to its component. */
#ifndef TDFT_DECODERS_OPENJ9_STORED_NAMES_H
#define TDFT_DECODERS_OPENJ9_STORED_NAMES_H

#include "decoders/openj9/records.h"

/* Makes the component when its name is first met. */
const struct stored_name *trc_find_name(struct trc_process *owner, struct slice text);

#endif
