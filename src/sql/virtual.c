/* Virtual tables: SQLite reads rows straight from the trace. */
#include "sql/database.h"

#include "base/escape.h"
#include "sql/memory.h"

enum {
    IN_LIST = 1, /* a comparison in a plan, besides SQLite's own */
    CHOICE_LIMIT = 64
};

struct binding {
    struct database *database;
    const struct table_shape *shape;
};

struct virtual_table {
    sqlite3_vtab base;
    struct binding binding;
    bool needs_rowids;
};

struct scan {
    sqlite3_vtab_cursor base;
    struct binding binding;
    void *rows;
    bool has_row;
    sqlite3_int64 rows_given;
    struct hints hints;
    bool is_narrowed;
    struct arena texts;
    struct sink repaired;
};

static int connect_table(sqlite3 *sqlite, void *binding, int argc, const char *const *argv,
                         sqlite3_vtab **result, char **error)
{
    (void)argc;
    (void)argv;
    (void)error;
    struct virtual_table *table = allocate(1, sizeof *table);
    table->binding = *(struct binding *)binding;
    *result = &table->base;
    struct sink declaration = sink_growing();
    put_create_table(&declaration, table->binding.shape);
    int status = sqlite3_declare_vtab(sqlite, sink_string(&declaration));
    sink_free(&declaration);
    return status;
}

static int disconnect_table(sqlite3_vtab *table)
{
    free(table);
    return SQLITE_OK;
}

static bool picks_tracepoints(const struct table_shape *shape, int column)
{
    return shape->type == events_table.type &&
           (column == COLUMN_COMPONENT || column == COLUMN_ID || column == COLUMN_NAME);
}

/* The comparison with which a constraint can narrow the scan, or 0. */
static int usable_comparison(const struct table_shape *shape, sqlite3_index_info *info, int index)
{
    const struct sqlite3_index_constraint *constraint = &info->aConstraint[index];
    if (!constraint->usable || constraint->iColumn < 0 ||
        constraint->op > SQLITE_INDEX_CONSTRAINT_GE ||
        strcmp(sqlite3_vtab_collation(info, index), "BINARY") != 0)
        return 0;
    if (picks_tracepoints(shape, constraint->iColumn) && sqlite3_vtab_in(info, index, 1))
        return IN_LIST;
    /* Only constants: a value from a join would mean a scan of the trace for each of its rows. */
    sqlite3_value *constant;
    return sqlite3_vtab_rhs_value(info, index, &constant) == SQLITE_OK ? constraint->op : 0;
}

/* The plan is two letters for each value that it asks for: the column, and the comparison. */
static int plan_scan(sqlite3_vtab *table, sqlite3_index_info *info)
{
    const struct binding *binding = &((struct virtual_table *)table)->binding;
    binding->database->plan_count++;
    char plan[64] = "";
    size_t used = 0;
    for (int i = 0; i < info->nConstraint && used + 2 < sizeof plan; i++) {
        int comparison = usable_comparison(binding->shape, info, i);
        if (!comparison)
            continue;
        plan[used++] = (char)(info->aConstraint[i].iColumn + 1);
        plan[used++] = (char)comparison;
        info->aConstraintUsage[i].argvIndex = (int)used / 2;
    }
    info->idxStr = sqlite3_mprintf("%s", plan);
    info->needToFreeIdxStr = 1;
    /* One price for every plan, so that SQLite never splits an OR into several scans. */
    info->estimatedCost = 1e7;
    info->estimatedRows = used > 0 ? 750000 : 1000000;
    return SQLITE_OK;
}

static int open_scan(sqlite3_vtab *table, sqlite3_vtab_cursor **result)
{
    struct scan *scan = allocate(1, sizeof *scan);
    scan->binding = ((struct virtual_table *)table)->binding;
    scan->repaired = sink_growing();
    *result = &scan->base;
    return SQLITE_OK;
}

static void end_rows(struct scan *scan)
{
    if (scan->rows)
        scan->binding.shape->type->close(scan->rows);
    scan->rows = NULL;
}

static int close_scan(sqlite3_vtab_cursor *cursor)
{
    struct scan *scan = (struct scan *)cursor;
    end_rows(scan);
    arena_free(&scan->texts);
    sink_free(&scan->repaired);
    free(scan);
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *cursor)
{
    struct scan *scan = (struct scan *)cursor;
    scan->has_row = scan->binding.shape->type->next(scan->rows);
    scan->rows_given++;
    return SQLITE_OK;
}

static void narrow(int64_t *lowest, int64_t *highest, int comparison, int64_t value)
{
    if (comparison != SQLITE_INDEX_CONSTRAINT_LT && comparison != SQLITE_INDEX_CONSTRAINT_LE &&
        value > *lowest)
        *lowest = value;
    if (comparison != SQLITE_INDEX_CONSTRAINT_GT && comparison != SQLITE_INDEX_CONSTRAINT_GE &&
        value < *highest)
        *highest = value;
}

/* False if SQLite may find the value equal to something that the reader would not. */
static bool take_choice(struct scan *scan, int column, sqlite3_value *value, struct field *choice)
{
    if (sqlite3_value_type(value) != (column == COLUMN_ID ? SQLITE_INTEGER : SQLITE_TEXT))
        return false;
    if (column == COLUMN_ID) {
        *choice = integer_field(sqlite3_value_int64(value));
        return true;
    }
    *choice =
        text_field(arena_copy(&scan->texts, slice_of((const char *)sqlite3_value_text(value))));
    /* Other text may be the repaired form of a name, and so differ from what is stored. */
    return is_plain_text(choice->text);
}

/* None if the values are too many, or not all of use. */
static struct choices choices_of(struct scan *scan, int column, int comparison,
                                 sqlite3_value *given)
{
    struct field *values = arena_allocate(&scan->texts, CHOICE_LIMIT * sizeof *values);
    if (comparison == SQLITE_INDEX_CONSTRAINT_EQ)
        return (struct choices){values, take_choice(scan, column, given, values)};
    size_t count = 0;
    sqlite3_value *value;
    int status = sqlite3_vtab_in_first(given, &value);
    while (status == SQLITE_OK && count < CHOICE_LIMIT &&
           take_choice(scan, column, value, &values[count++]))
        status = sqlite3_vtab_in_next(given, &value);
    return (struct choices){values, status == SQLITE_DONE ? count : 0};
}

static void push_down(struct scan *scan, int column, int comparison, sqlite3_value *value)
{
    const struct table_shape *shape = scan->binding.shape;
    struct hints *hints = &scan->hints;
    if (picks_tracepoints(shape, column)) {
        struct choices *texts = column == COLUMN_NAME ? &hints->name : &hints->component;
        if (comparison == SQLITE_INDEX_CONSTRAINT_EQ || comparison == IN_LIST)
            *(column == COLUMN_ID ? &hints->id : texts) =
                choices_of(scan, column, comparison, value);
        return;
    }
    enum field_type declared = shape->columns.items[column].type;
    if (sqlite3_value_type(value) != SQLITE_INTEGER || declared == FIELD_TEXT ||
        declared == FIELD_REAL)
        return;
    int64_t number = sqlite3_value_int64(value);
    bool is_events = shape->type == events_table.type;
    if (is_events && column == COLUMN_TIME_NS) {
        narrow(&hints->wall.from_ns, &hints->wall.to_ns, comparison, number);
    } else if (!is_events && (hints->column < 0 || hints->column == column)) {
        hints->column = column;
        narrow(&hints->lowest, &hints->highest, comparison, number);
    }
}

static void begin_rows(struct scan *scan)
{
    const struct database *database = scan->binding.database;
    const struct table_shape *shape = scan->binding.shape;
    end_rows(scan);
    scan->hints.numbers_rows =
        scan->is_narrowed && ((struct virtual_table *)scan->base.pVtab)->needs_rowids;
    scan->rows = shape->type->open(database->trace, shape, database->filter, &scan->hints);
    scan->rows_given = 0;
}

static int start_scan(sqlite3_vtab_cursor *cursor, int number, const char *plan, int count,
                      sqlite3_value **values)
{
    (void)number;
    struct scan *scan = (struct scan *)cursor;
    end_rows(scan);
    arena_free(&scan->texts);
    scan->hints = NO_HINTS;
    scan->hints.is_only_scan = scan->binding.database->plan_count == 1;
    scan->is_narrowed = count > 0 && scan->binding.shape->type->number;
    for (size_t i = 0; scan->is_narrowed && i < (size_t)count; i++)
        push_down(scan, plan[2 * i] - 1, plan[2 * i + 1], values[i]);
    begin_rows(scan);
    return next_row(cursor);
}

static int is_at_end(sqlite3_vtab_cursor *cursor)
{
    return !((struct scan *)cursor)->has_row;
}

static int give_column(sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column)
{
    struct scan *scan = (struct scan *)cursor;
    struct field field = scan->binding.shape->type->field(scan->rows, (size_t)column);
    if (field.type == FIELD_INTEGER) {
        sqlite3_result_int64(result, field.integer);
    } else if (field.type == FIELD_REAL) {
        sqlite3_result_double(result, field.real);
    } else if (field.type == FIELD_TEXT) {
        sink_rewind(&scan->repaired, 0);
        repair_utf8(&scan->repaired, field.text);
        sqlite3_result_text(result, scan->repaired.begin, (int)sink_size(&scan->repaired),
                            SQLITE_TRANSIENT);
    }
    return SQLITE_OK;
}

/*
 * SQLite compares the rowids of different scans, as for a RIGHT JOIN, so they must not depend on
 * the hints. Counting the rows that are left out is slow, and no plan says whether rowids will be
 * wanted. So the first request for one makes the scan start again, counting.
 */
static int give_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
    struct scan *scan = (struct scan *)cursor;
    if (scan->is_narrowed && !scan->hints.numbers_rows) {
        sqlite3_int64 place = scan->rows_given;
        ((struct virtual_table *)cursor->pVtab)->needs_rowids = true;
        begin_rows(scan);
        while (scan->rows_given < place && scan->has_row)
            next_row(cursor);
    }
    /* A live recorder may have overwritten the row meanwhile. */
    if (!scan->has_row)
        return SQLITE_ABORT;
    *rowid = scan->is_narrowed ? scan->binding.shape->type->number(scan->rows) : scan->rows_given;
    return SQLITE_OK;
}

static void add_table(struct database *database, struct table_shape shape)
{
    static const sqlite3_module module = {.xConnect = connect_table,
                                          .xDisconnect = disconnect_table,
                                          .xBestIndex = plan_scan,
                                          .xOpen = open_scan,
                                          .xClose = close_scan,
                                          .xFilter = start_scan,
                                          .xNext = next_row,
                                          .xEof = is_at_end,
                                          .xColumn = give_column,
                                          .xRowid = give_rowid};
    struct table_shape *kept =
        memcpy(arena_allocate(&database->arena, sizeof shape), &shape, sizeof shape);
    struct binding *binding = arena_allocate(&database->arena, sizeof *binding);
    *binding = (struct binding){database, kept};
    *VECTOR_PUSH(database->shapes) = kept;
    sqlite3_create_module(database->sqlite, shape.name, &module, binding);
}

/* Of two modules under one name the later counts, so the fixed tables come last. */
bool database_open(struct database *database, struct trace *trace, const struct filter *filter,
                   const char *sql)
{
    *database = (struct database){.trace = trace, .filter = *filter};
    if (sqlite3_open_v2(":memory:", &database->sqlite,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK)
        return false;
    sql_choose_temporary_store(database->sqlite);
    known_modules modules = {0};
    list_modules(trace, &modules);
    for (size_t i = 0; i < modules.count; i++) {
        for (size_t id = 0; id < modules.items[i]->definitions.count; id++) {
            const struct tdft_definition *definition = &modules.items[i]->definitions.items[id];
            if (definition->format && strcasestr(sql, definition->name))
                add_table(database, shape_of_tracepoint(definition, &database->arena));
        }
    }
    free(modules.items);
    for (size_t i = 0; i < FIXED_TABLE_COUNT; i++)
        add_table(database, shape_of_fixed(fixed_tables[i]));
    return true;
}

void database_close(struct database *database)
{
    sqlite3_close(database->sqlite);
    for (size_t i = 0; i < database->shapes.count; i++)
        shape_free(database->shapes.items[i]);
    free(database->shapes.items);
    arena_free(&database->arena);
}
