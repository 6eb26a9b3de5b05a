/* The regular files under a folder, in the order of their names. */
#ifndef TDFT_INTAKE_FOLDERS_H
#define TDFT_INTAKE_FOLDERS_H

#include <stdbool.h>

/* `error` is an errno if the path cannot be looked at, and else 0. Returns whether to go on. */
typedef bool file_visitor(void *context, const char *path, int error);

/* Follows links, but enters no folder twice, and none that lies above the link. */
void visit_files(const char *folder, file_visitor *visit, void *context);

#endif
