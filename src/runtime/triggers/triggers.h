/* Which trigger clauses a hit fires. */
#ifndef TDFT_RUNTIME_TRIGGERS_TRIGGERS_H
#define TDFT_RUNTIME_TRIGGERS_TRIGGERS_H

#include "runtime/destinations/hit.h"

/* A bit for each action that is due. Counts the hit. */
unsigned triggers_due(const struct hit *hit);

#endif
