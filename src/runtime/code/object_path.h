/* Which file a loaded object came from. Under the recorder's lock. */
#ifndef TDFT_RUNTIME_CODE_OBJECT_PATH_H
#define TDFT_RUNTIME_CODE_OBJECT_PATH_H

#include "layout/format.h"
#include "loader/loaded_object.h"

/* The path is valid until the next call. `file` is filled in only if `needs_identity`. */
const char *object_path(const struct loaded_object *object, bool needs_identity,
                        struct file_identity *file);

#endif
