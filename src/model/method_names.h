/* The names that a Health Center recording has for the addresses of Java methods. */
#ifndef TDFT_MODEL_METHOD_NAMES_H
#define TDFT_MODEL_METHOD_NAMES_H

#include "model/model.h"
#include "model/names.h"

struct method_names {
    uint32_t file; /* an index of the model's */
    struct name_table by_key;
};

/* The model owns the result. */
struct method_names *method_names_create(struct model *model, uint32_t file);
void method_names_destroy(struct method_names *names);

/* A later name for a key replaces an earlier one. */
void method_names_add(struct method_names *names, uint64_t key, struct slice name);

/* Null if it has none. */
const char *method_names_find(const struct method_names *names, uint64_t key);

/* Whether they came in one recording with a trace of this process. Keys mean nothing elsewhere. */
bool method_names_belong_to(const struct method_names *names, const struct process *process);

#endif
