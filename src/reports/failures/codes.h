/* Names for the error and signal numbers of the traced system. */
#ifndef TDFT_REPORTS_FAILURES_CODES_H
#define TDFT_REPORTS_FAILURES_CODES_H

#include "model/model.h"

/*
 * A positive code is an errno, and a negative one is OMR's portable error. False if it has no name.
 */
bool put_error(struct sink *out, const struct process *process, int64_t code);

void put_signal(struct sink *out, const struct process *process, uint64_t number);

#endif
