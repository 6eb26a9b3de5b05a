/* The rows of each SQL table, whether they are being queried or copied to a file. */
#ifndef TDFT_SQL_SOURCE_H
#define TDFT_SQL_SOURCE_H

#include "export/fields.h"
#include "reader/cursor.h"

struct table_shape {
    const char *name;
    const struct source_type *type;
    VECTOR(struct column_type) columns;
    VECTOR(const char *) arguments; /* of a tracepoint's table, by their exported names */
};

/* The values that a column must be among. With none, any will do. */
struct choices {
    const struct field *values;
    size_t count;
};

/* What a query is known to want. SQLite still checks each row. */
struct hints {
    struct choices component;
    struct choices name;
    struct choices id;
    struct period wall;
    int column; /* an integer column that must lie within the next two; negative for none */
    int64_t lowest;
    int64_t highest;
    bool is_only_scan; /* nothing else looks at the trace meanwhile */
    bool numbers_rows; /* the rows that are left out must be counted */
};

#define NO_HINTS                                                                                   \
    ((struct hints){.wall = ALL_TIME, .column = -1, .lowest = INT64_MIN, .highest = INT64_MAX})

struct source_type {
    void *(*open)(struct trace *trace, const struct table_shape *shape, struct filter filter,
                  const struct hints *hints);
    bool (*next)(void *rows);
    struct field (*field)(void *rows, size_t column);
    void (*close)(void *rows);
    /* The row's place in the whole table, given `numbers_rows`. Null if hints are ignored. */
    int64_t (*number)(void *rows);
};

struct fixed_table {
    const char *name;
    const struct column_type *columns;
    size_t column_count;
    const struct source_type *type;
};

extern const struct fixed_table events_table, spans_table, threads_table, definitions_table;

enum {
    FIXED_TABLE_COUNT = 4
};

extern const struct fixed_table *const fixed_tables[FIXED_TABLE_COUNT];

struct table_shape shape_of_fixed(const struct fixed_table *table);
struct table_shape shape_of_tracepoint(const struct tdft_definition *definition,
                                       struct arena *arena);
void shape_free(struct table_shape *shape);

/* A column of a tracepoint's table. */
struct field tracepoint_field(struct event_row *row, const struct table_shape *shape,
                              size_t column);

/* "CREATE TABLE name (...)". A column of type FIELD_NULL is declared without a type. */
void put_create_table(struct sink *out, const struct table_shape *shape);

typedef VECTOR(const struct module *) known_modules;

/* Each module once, by name. */
void list_modules(struct trace *trace, known_modules *modules);

#endif
