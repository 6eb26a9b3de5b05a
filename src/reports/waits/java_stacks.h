/* Questions about a thread's Java stack, which must have a frame. */
#ifndef TDFT_REPORTS_WAITS_JAVA_STACKS_H
#define TDFT_REPORTS_WAITS_JAVA_STACKS_H

#include "model/javacore.h"

/* Lists end with null. Those of methods hold parts of "pkg/Class.method". */
bool starts_with_any(const char *text, const char *const *prefixes);
bool has_any(const char *text, const char *const *parts);
/* Among the innermost `count` frames, or all if it has fewer. */
bool calls_any(const struct java_thread *thread, size_t count, const char *const *parts);

static inline const char *method_at(const struct java_thread *thread, size_t index)
{
    return thread->frames.items[index].method;
}

bool is_in_library(const char *method);
/* The innermost frame outside the class library, or else 0. */
size_t find_site(const struct java_thread *thread);

/* These three are for a thread in a native method. */
bool is_in_socket(const struct java_thread *thread);
bool is_listening(const struct java_thread *thread);
bool is_sending(const struct java_thread *thread);

#endif
