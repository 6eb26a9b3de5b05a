/* Names the code addresses in a probed trace, and stores the names in it. */
#ifndef TDFT_SYMBOLS_SYMBOLIZE_H
#define TDFT_SYMBOLS_SYMBOLIZE_H

#include "symbols/object_files.h"

/* False, with errno, if the file cannot be extended. */
bool symbolize(const char *path, struct object_files *files);

#endif
