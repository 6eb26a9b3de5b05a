/* Whether what a thread did is the reason for this incident, or something that the JVM survived. */
#ifndef TDFT_REPORTS_VERDICT_STANDING_H
#define TDFT_REPORTS_VERDICT_STANDING_H

#include "reports/verdict/inquiry.h"

/* Fills in the inquiry's `dumper` or `triggerer`, if the incident is a Snap that has one. */
void find_dumper(struct inquiry *inquiry);

/* Whether the thread went straight from one to the other, and met no other fault on the way. */
bool leads_to(const struct trail *trail, struct trail_point from, struct trail_point to);

/* Whether the trace, or this Snap's moment, comes soon after. */
bool is_near_end(const struct inquiry *inquiry, struct trail_point point);

enum standing standing_of(const struct inquiry *inquiry, const struct trail *trail,
                          struct trail_point fault);

/* Shown if the clue leads into the incident, and else likely. */
struct opinion opinion_by_standing(const struct inquiry *inquiry, enum cause cause,
                                   const struct trail *trail, const struct clue *clue);

/* Says why an opinion that does not lead into the incident is only likely, and what would settle
 * it.
 */
void tell_why_only_nearby(const struct inquiry *inquiry);

/* The clue of an orderly shutdown or of an exit with status 0; else null. */
const struct clue *find_orderly_ending(const struct story *story);
bool ends_in_order_after(const struct story *story, struct trail_point point);

#endif
