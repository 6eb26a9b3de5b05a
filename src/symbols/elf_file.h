/* ELF files, and the separate files that hold their debug data. */
#ifndef TDFT_SYMBOLS_ELF_FILE_H
#define TDFT_SYMBOLS_ELF_FILE_H

#include "base/memory.h"
#include "loader/loaded_object.h"

#include <gelf.h>

/* A closed one has a null `elf`. */
struct elf_file {
    Elf *elf;
    int fd;
    char *image;     /* what `elf` reads, if that is not the file */
    char *path;      /* without links; null if unknown */
    bool is_foreign; /* from another root, where the paths in it mean other files than here */
    char build_id[BUILD_ID_TEXT_SIZE];
};

/* Where files are sought: our own root, and then these, which are those of containers. */
typedef VECTOR(int) root_list;

/* A trace may name any path, so this opens only regular files. Else -1. */
int open_regular_file(const char *path);
/* Takes over the descriptor, which may be -1. */
struct elf_file elf_file_open(int fd);
/* Root 0 is our own, and the others count on from 1. */
struct elf_file elf_file_open_in(const root_list *roots, size_t root, const char *path);
/* Once all that needs the descriptor is done. The content stays mapped. */
void elf_file_drop_descriptor(struct elf_file *file);
void elf_file_close(struct elf_file *file);

/* The places are gdb's: by build id under /usr/lib/debug, and by .gnu_debuglink. */
struct elf_file find_debug_file_by_id(const root_list *roots, const char *build_id);
struct elf_file find_linked_debug_file(const root_list *roots, const struct elf_file *object,
                                       const char *path);
/* What dwz moved out of `debug`, if anything. False if that is needed and cannot be found. */
bool find_shared_debug_file(const root_list *roots, const struct elf_file *debug,
                            struct elf_file *shared);

#endif
