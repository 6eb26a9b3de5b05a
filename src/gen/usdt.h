/*
 * Tracepoints as USDT probes. Each has a function that holds its probe, and a semaphore that the
 * attaching tool raises, so that arguments are still not evaluated while nobody is looking.
 */
#ifndef TDFT_GEN_USDT_H
#define TDFT_GEN_USDT_H

#include "gen/parameters.h"

void put_probe_declarations(struct sink *out, const struct module *module,
                            const uint16_t *span_ends);
void put_probe_definitions(struct sink *out, const struct module *module,
                           const uint16_t *span_ends);

#endif
