/* Paths, and changes to the one in a sink. */
#ifndef TDFT_RUNTIME_FILES_FILE_NAMES_H
#define TDFT_RUNTIME_FILES_FILE_NAMES_H

#include "base/sink.h"

enum {
    EXTENSION_SIZE = 16
};

/* Moves the extension, if there is one, out of the path. Returns the size of what is left. */
size_t take_extension(struct sink *path, char extension[EXTENSION_SIZE]);

/* "a.tdft" becomes "a.<label><number>.tdft". */
void add_to_file_name(struct sink *path, const char *label, uint64_t number);

/* Puts the working directory before a relative path, since the program may change it. */
void make_absolute(struct sink *path);

/* Opens the folder that holds this file. Else -1. */
int open_folder_of(const char *path);

#endif
