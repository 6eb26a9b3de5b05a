/* One module's definitions, from a .tdf file, a .dat file or a trace. */
#ifndef TDFT_DEFS_MODULE_H
#define TDFT_DEFS_MODULE_H

#include "base/memory.h"
#include "defs/diagnostics.h"
#include "template/types.h"

#include <tdftrace/generated.h>

enum {
    NAME_LIMIT = 1024,
    FORMAT_LIMIT = 60000,
    MODULE_LIMIT = 4096,
    DEFINITION_FILE_LIMIT = 64 << 20
};

/* What only the generator and the linter need. */
struct source_detail {
    size_t line_number;
    const char *condition; /* of an assertion */
    const char *marker;    /* what a .dat file has before the template; null from a .tdf file */
    bool takes_thread;
    bool has_test_macro;
};

struct module {
    const char *name;
    const char *path;
    const char *dat_file;
    const char *submodules; /* separated by commas */
    bool auxiliary;
    bool is_known; /* in part or whole from our own table, so many definitions are blank */
    const struct module *completes; /* null, or the shorter one that its start is borrowed from */
    VECTOR(struct tdft_definition) definitions;
    VECTOR(struct source_detail) details; /* empty for a module from a trace */
    struct arena strings;
};

struct module *module_create(const char *path);
void module_destroy(struct module *module);

typedef VECTOR(struct module *) module_list;

void module_list_free(module_list *modules);

struct location module_location(const struct module *module, size_t id);

/* Reads a definition file, and says why if it cannot. */
bool read_definition_file(const char *path, struct sink *content, struct diagnostics *diagnostics);

#endif
