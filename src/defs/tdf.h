/* The .tdf language. */
#ifndef TDFT_DEFS_TDF_H
#define TDFT_DEFS_TDF_H

#include "defs/module.h"

/* Both return null after an error. */
struct module *tdf_parse(const char *path, struct slice text, struct diagnostics *diagnostics);
struct module *tdf_load(const char *path, struct diagnostics *diagnostics);

#endif
