/* Adding the names of its code to a finished stream or snap. */
#ifndef TDFT_LIVE_NAMING_H
#define TDFT_LIVE_NAMING_H

#include "symbols/object_files.h"

/* False, with errno, if the file cannot be extended. Warns of objects that give no names. */
bool append_code_names(const char *path, struct object_files *files);

#endif
