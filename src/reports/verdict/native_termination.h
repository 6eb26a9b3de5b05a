/* An abort by way of std::terminate, for an exception or at some code's own wish. */
#ifndef TDFT_REPORTS_VERDICT_NATIVE_TERMINATION_H
#define TDFT_REPORTS_VERDICT_NATIVE_TERMINATION_H

#include "reports/verdict/crash_stack.h"

/* False, and nothing is said, if the stack shows no such thing. */
bool tell_of_termination(const struct inquiry *inquiry, const struct crash_cause *cause,
                         const struct crash_stack *stack);

#endif
