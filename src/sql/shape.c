#include "sql/source.h"

#include <sqlite3.h>

const struct fixed_table *const fixed_tables[FIXED_TABLE_COUNT] = {
    &events_table, &spans_table, &threads_table, &definitions_table};

struct table_shape shape_of_fixed(const struct fixed_table *table)
{
    struct table_shape shape = {.name = table->name, .type = table->type};
    for (size_t i = 0; i < table->column_count; i++)
        *VECTOR_PUSH(shape.columns) = table->columns[i];
    return shape;
}

void shape_free(struct table_shape *shape)
{
    free(shape->columns.items);
    free(shape->arguments.items);
}

static void put_identifier(struct sink *out, const char *name)
{
    char *quoted = sqlite3_mprintf("\"%w\"", name);
    sink_put(out, slice_of(quoted));
    sqlite3_free(quoted);
}

void put_create_table(struct sink *out, const struct table_shape *shape)
{
    static const char *const types[] = {"", " INTEGER", " REAL", " TEXT"};
    sink_text(out, "CREATE TABLE ");
    put_identifier(out, shape->name);
    for (size_t i = 0; i < shape->columns.count; i++) {
        sink_text(out, i == 0 ? " (" : ", ");
        put_identifier(out, shape->columns.items[i].name);
        sink_text(out, types[shape->columns.items[i].type]);
    }
    sink_char(out, ')');
}
