/* The generated functions that store arguments: one for each signature in a module. */
#ifndef TDFT_GEN_WRITERS_H
#define TDFT_GEN_WRITERS_H

#include "gen/parameters.h"

void put_writer_name(struct sink *out, const struct module *module, const char *signature);
/* It takes a tagged id, tells the thread's scopes, and goes on to the writer. */
void put_span_writer_name(struct sink *out, const struct module *module, const char *signature);
void put_writer_parameters(struct sink *out, const char *signature);
void put_writer_declarations(struct sink *out, const struct module *module,
                             const uint16_t *span_ends);
void put_writer_definitions(struct sink *out, const struct module *module,
                            const uint16_t *span_ends);

#endif
