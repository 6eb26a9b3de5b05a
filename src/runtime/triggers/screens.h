/*
 * A screen is what the trigger clauses come to for one tracepoint: which arguments to compare with
 * which conditions. It can only tell that no clause applies to a hit. triggers_due does the rest.
 */
#ifndef TDFT_RUNTIME_TRIGGERS_SCREENS_H
#define TDFT_RUNTIME_TRIGGERS_SCREENS_H

#include "runtime/destinations/hit.h"

/* Works out the tracepoint's screen, unless it has one for the clauses in force. */
void screen_prepare(const struct hit *hit);

/* True if the triggers are done with this hit, at `now` on the clock. Else it changes nothing. */
bool screen_passes(uint32_t record_id, const union tdft_argument *arguments, uint64_t now);

/* For a module with no templates, which may come back with other arguments under the same ids. */
void screens_forget(const struct tdft_module *module);

#endif
