/* The .dat files that OMR and OpenJ9 ship, versions 5.0 and 5.1. */
#ifndef TDFT_DEFS_DAT_H
#define TDFT_DEFS_DAT_H

#include "defs/module.h"

/* Whether the text begins with a version number on a line of its own. */
bool looks_like_dat(struct slice text);

/* Appends the file's modules. After an error it appends none. */
bool dat_parse(const char *path, struct slice text, module_list *modules,
               struct diagnostics *diagnostics);

/* Keeps what came before an error, and says nothing. Returns the number of its line, or 0. */
size_t dat_parse_until_fault(const char *path, struct slice text, module_list *modules);

#endif
