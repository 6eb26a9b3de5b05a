/* The loaded modules. Everything here is called under the recorder's lock. */
#ifndef TDFT_RUNTIME_MODULES_MODULES_H
#define TDFT_RUNTIME_MODULES_MODULES_H

#include "layout/format.h"
#include "options/selection.h"

/* Outlives its module, so that a plug-in that is loaded again gets the same ids. */
struct registration {
    uint64_t fingerprint;
    uint32_t first_id;
    uint32_t count;
    uint32_t copies;       /* loaded now */
    unsigned char *active; /* in the recorder file, if it is there */
    bool is_published;
    char name[128];
};

static inline struct module_view view_of(const struct tdft_module *module)
{
    return (struct module_view){module->name, module->definitions, module->count,
                                module->flags & MODULE_AUXILIARY};
}

void modules_add(struct tdft_module *module);
void modules_remove(struct tdft_module *module);

/* Applies further rules to every loaded module. Under the control lock too. */
void modules_select(struct slice rules);

/* The loaded modules and all registrations, by index from 0. Null past the last. */
struct tdft_module *loaded_module(size_t index);
const struct registration *registration_at(size_t index);

/* In a forked child: moves the active bytes out of the parent's file, and later into its own. */
void modules_disown(void);
void modules_publish(void);

#endif
