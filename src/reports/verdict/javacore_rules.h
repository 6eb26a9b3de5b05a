/* What a javacore makes of its incident. */
#ifndef TDFT_REPORTS_VERDICT_JAVACORE_RULES_H
#define TDFT_REPORTS_VERDICT_JAVACORE_RULES_H

#include "reports/verdict/inquiry.h"

/* By the event that it was written for. Deadlocks are left to the caller. */
struct opinion opinion_of_event(const struct javacore *javacore);

/* Whether the event throws an OutOfMemoryError, of whatever kind. */
bool is_for_memory_error(const struct javacore *javacore);

/* Which memory an OutOfMemoryError's message is about; unknown if it is not the JVM's. */
enum cause cause_by_message(struct slice message);

/* The thread that met the event. Null if the javacore does not show it. */
const struct java_thread *failing_thread(const struct javacore *javacore);

/* Names the verdict's thread. */
void blame_java_thread(const struct inquiry *inquiry, const struct java_thread *thread);
/* The native frames that a signal interrupted, as far as the JVM's own. */
void add_faulting_frames(const struct inquiry *inquiry, const struct java_thread *thread);
void add_java_frames(const struct inquiry *inquiry, const struct java_thread *thread);

/* Such as " in Shop.pay (Shop.java:7)": the innermost frame outside the JDK. Else empty. */
const char *java_place(const struct inquiry *inquiry, const struct java_thread *thread);
/* The same frame, to follow the name of native code. */
const char *java_caller(const struct inquiry *inquiry, const struct java_thread *thread);

void cite_event(const struct inquiry *inquiry);

#endif
