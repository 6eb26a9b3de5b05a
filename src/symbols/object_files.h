/*
 * Names for code, from the files that the mappings name. A file counts only if it is the one that
 * ran.
 */
#ifndef TDFT_SYMBOLS_OBJECT_FILES_H
#define TDFT_SYMBOLS_OBJECT_FILES_H

#include "model/code_map.h"
#include "model/names.h"
#include "symbols/elf_file.h"
#include "symbols/held_files.h"

struct object_files {
    struct code_namer namer;
    held_files held;
    root_list roots;
    struct name_table root_paths;
    pthread_mutex_t lock; /* libdw is not for several threads */
    struct name_table objects;
    struct arena names;
};

void object_files_init(struct object_files *files);
/* Also looks in the root that this path leads through, which starts with "/proc/PID/root". */
void object_files_add_root(struct object_files *files, const char *path);
/*
 * Loads the C library that we use ourselves, which nearly every stack needs and which takes
 * longest.
 */
void object_files_prepare(struct object_files *files);
void object_files_free(struct object_files *files);

#endif
