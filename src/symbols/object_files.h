/* Names for addresses in ELF files, from libdw. */
#ifndef TDFT_SYMBOLS_OBJECT_FILES_H
#define TDFT_SYMBOLS_OBJECT_FILES_H

#include "analysis/names.h"

struct code_name {
    struct sink function;
    struct sink source;
};

/* A zeroed one is empty. */
struct object_files {
    struct name_table files;
};

/* `address` is the file's own. A file that is gone or has another build id gives no names. */
void name_code(struct object_files *files, const char *path, const char *build_id, uint64_t address,
               bool wants_source, struct code_name *name);
void object_files_free(struct object_files *files);

#endif
