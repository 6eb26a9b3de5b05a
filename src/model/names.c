#include "model/names.h"

struct name *name_table_get(const struct name_table *table, struct slice text)
{
    struct name *name;
    HASH_FIND(hh, table->hashed, text.data, text.size, name);
    return name;
}

struct name *name_table_find(struct name_table *table, struct slice text)
{
    struct name *name = name_table_get(table, text);
    if (name)
        return name;
    name = arena_allocate(&table->arena, sizeof *name + table->record_size);
    *name = (struct name){.text = arena_copy(&table->arena, text),
                          .size = text.size,
                          .index = table->all.count,
                          .record = name + 1};
    HASH_ADD_KEYPTR(hh, table->hashed, name->text, text.size, name);
    *VECTOR_PUSH(table->all) = name;
    return name;
}

void name_table_free(struct name_table *table)
{
    HASH_CLEAR(hh, table->hashed);
    free(table->all.items);
    arena_free(&table->arena);
    *table = (struct name_table){.record_size = table->record_size};
}
