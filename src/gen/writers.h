/* The generated functions that store arguments: one for each signature in a module. */
#ifndef TDFT_GEN_WRITERS_H
#define TDFT_GEN_WRITERS_H

#include "gen/parameters.h"

void put_writer_name(struct sink *out, const struct module *module, const char *signature);
void put_writer_parameters(struct sink *out, const char *signature);
void put_writer_declarations(struct sink *out, const struct module *module);
void put_writer_definitions(struct sink *out, const struct module *module);

#endif
