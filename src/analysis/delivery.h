/* Our agent gets only those events that it asked the JVM for at its start. */
#ifndef TDFT_ANALYSIS_DELIVERY_H
#define TDFT_ANALYSIS_DELIVERY_H

#include "model/model.h"

/* Also true if no agent is involved. The JVM's own -Xtrace:external= may deliver more. */
bool is_delivered(const struct component *component, size_t id);

#endif
