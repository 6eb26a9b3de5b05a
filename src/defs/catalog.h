/*
 * Definitions gathered from files and folders. The first module of a name is the one that
 * counts.
 */
#ifndef TDFT_DEFS_CATALOG_H
#define TDFT_DEFS_CATALOG_H

#include "defs/module.h"

/* A .dat, a .tdf, or a folder of them at any depth. */
bool catalog_add(module_list *catalog, const char *path, struct diagnostics *diagnostics);

/* The .dat file that `export --to trc` writes beside a trace. */
void put_companion_path(struct sink *path, const char *trace_path);

const struct module *catalog_find(const module_list *catalog, const char *name);

typedef VECTOR(char *) path_list;

/* Appends, in a fixed order, the files under `root` that have one of the endings. */
bool find_files(const char *root, const char *const endings[], int depth, path_list *paths);
/* Likewise the .tdf files, and those .dat files that hold definitions. */
void find_definition_files(const char *folder, int depth, path_list *paths);
void path_list_free(path_list *paths);

#endif
