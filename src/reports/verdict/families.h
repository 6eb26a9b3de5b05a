/*
 * The families of cause for a JVM, a file for each. A `find` says what one thread's trail makes of
 * the incident. A `describe` writes the verdict, from whichever opinions agree with it; its cause,
 * certainty, thread and frames are already there.
 */
#ifndef TDFT_REPORTS_VERDICT_FAMILIES_H
#define TDFT_REPORTS_VERDICT_FAMILIES_H

#include "reports/verdict/inquiry.h"

struct opinion find_assertion(const struct inquiry *inquiry, const struct trail *trail);
void describe_assertion(const struct inquiry *inquiry);

struct opinion find_crash(const struct inquiry *inquiry, const struct trail *trail);
void describe_crash(const struct inquiry *inquiry);

struct opinion find_exhaustion(const struct inquiry *inquiry, const struct trail *trail);
void describe_full_heap(const struct inquiry *inquiry);
void describe_native_exhaustion(const struct inquiry *inquiry);

struct opinion find_uncaught(const struct inquiry *inquiry, const struct trail *trail);
void describe_uncaught(const struct inquiry *inquiry);

struct opinion find_startup_failure(const struct inquiry *inquiry, const struct trail *trail);
void describe_startup_failure(const struct inquiry *inquiry);

/* Only a javacore shows one. */
enum certainty certainty_of_deadlock(const struct inquiry *inquiry);
void describe_deadlock(const struct inquiry *inquiry);
/* For a javacore's verdict with another cause. */
void mention_cycles(const struct inquiry *inquiry);

/* For a trace in which no thread met a fault: none, requested or no opinion. */
struct opinion find_no_fault(const struct inquiry *inquiry);
void describe_normal_end(const struct inquiry *inquiry);
void describe_request(const struct inquiry *inquiry);

void describe_unknown(const struct inquiry *inquiry);

#endif
