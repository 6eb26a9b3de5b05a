/* Distinct strings, each with a number and, if wanted, a zeroed record for tallies. */
#ifndef TDFT_MODEL_NAMES_H
#define TDFT_MODEL_NAMES_H

#include "base/hash.h"

struct name {
    const char *text;
    size_t size;
    size_t index;
    void *record;
    UT_hash_handle hh;
};

/* A zeroed table is empty. Set `record_size` before the first use. */
struct name_table {
    size_t record_size;
    VECTOR(struct name *) all; /* in order of first use, until someone sorts it */
    struct name *hashed;
    struct arena arena;
};

/* Adds the name if it is new. */
struct name *name_table_find(struct name_table *table, struct slice text);

/* Null if it is not there. */
struct name *name_table_get(const struct name_table *table, struct slice text);

void name_table_free(struct name_table *table);

static inline struct slice name_slice(const struct name *name)
{
    return (struct slice){name->text, name->size};
}

#endif
