/* What `run` says when methods= found nothing to trace. */
#ifndef TDFT_CLI_RUN_FUNCTIONS_H
#define TDFT_CLI_RUN_FUNCTIONS_H

#include <stdbool.h>
#include <stdint.h>

/* True only if every stream of the run can be read, and none saw an instrumented function. */
bool run_lacks_instrumented_code(uint64_t token, const char *output);

#endif
