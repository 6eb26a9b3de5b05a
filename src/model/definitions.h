/* Which definitions serve a process that carries none of its own. */
#ifndef TDFT_MODEL_DEFINITIONS_H
#define TDFT_MODEL_DEFINITIONS_H

#include "model/model.h"

/* The catalog's modules from `first` on are those of a file that came with the traces. */
void note_sent_definitions(struct model *model, const char *path, size_t first);
/* The same file lies at `path` too. */
void note_copied_definitions(struct model *model, const char *path, const char *original);

/*
 * Those that were given; else the nearest of those that were sent or lie beside a file; else those
 * under JAVA_HOME. The model's known modules fill in what they lack. Null if there are none.
 */
const struct module *find_definitions(const struct process *process, const char *component);

#endif
