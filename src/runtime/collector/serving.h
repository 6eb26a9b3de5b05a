/* The collector's own process: it takes in rings, and tends them until no process is left. */
#ifndef TDFT_RUNTIME_COLLECTOR_SERVING_H
#define TDFT_RUNTIME_COLLECTOR_SERVING_H

#include "runtime/collector/plan.h"

/* In a new copy of the starter, which has all signals blocked. */
_Noreturn void serve(const struct collector_plan *plan);

#endif
