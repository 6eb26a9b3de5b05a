/* The files that OMR's tracegen writes, for code that talks to the host's own engine. */
#ifndef TDFT_GEN_OMR_H
#define TDFT_GEN_OMR_H

#include "defs/module.h"

#define OMR_NOTICE_START "/* Written by tdftrace's tracegen"

/* Reports what OMR's engine cannot store. False if there was an error. */
bool omr_accepts(const struct module *module, bool warnings_are_errors,
                 struct diagnostics *diagnostics);

/* One byte for each argument of the tracepoint's macro, as the module ABI has them. */
void put_omr_spec(struct sink *out, const struct tdft_definition *definition);

void put_omr_header(struct sink *out, const struct module *module, long threshold);
void put_omr_source(struct sink *out, const struct module *module);

/* The line of a .pdat or .dat file, without its end. */
void put_dat_line(struct sink *out, const char *module_name, size_t id,
                  const struct tdft_definition *definition);
void put_pdat(struct sink *out, const struct module *module);

#endif
