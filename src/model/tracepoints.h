/* Tracepoints, each with its template made ready for decoding when it is first met. */
#ifndef TDFT_MODEL_TRACEPOINTS_H
#define TDFT_MODEL_TRACEPOINTS_H

#include "model/model.h"

const struct tracepoint *component_tracepoint(struct component *component, uint32_t id);

#endif
