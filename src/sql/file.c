/* export --to sqlite */
#include "sql/database.h"

#include "base/escape.h"
#include "model/names.h"

#include <errno.h>

struct stored_table {
    struct table_shape shape;
    sqlite3_stmt *insert; /* null if its name is taken */
};

struct copier {
    const struct export_job *job;
    sqlite3 *sqlite;
    struct sink text;
    struct arena arena;
    bool is_good;
};

static sqlite3_stmt *create_table(struct copier *copier, const struct table_shape *shape)
{
    sqlite3_stmt *insert = NULL;
    sink_rewind(&copier->text, 0);
    put_create_table(&copier->text, shape);
    if (sqlite3_exec(copier->sqlite, sink_string(&copier->text), NULL, NULL, NULL) != SQLITE_OK)
        return NULL;
    sink_rewind(&copier->text, 0);
    for (size_t i = 0; i < shape->columns.count; i++)
        sink_text(&copier->text, i ? ",?" : "?");
    char *sql =
        sqlite3_mprintf("INSERT INTO \"%w\" VALUES (%s)", shape->name, sink_string(&copier->text));
    sqlite3_prepare_v2(copier->sqlite, sql, -1, &insert, NULL);
    sqlite3_free(sql);
    return insert;
}

static void bind(struct copier *copier, sqlite3_stmt *insert, size_t column, struct field field)
{
    int position = (int)column + 1;
    if (field.type == FIELD_INTEGER) {
        sqlite3_bind_int64(insert, position, field.integer);
    } else if (field.type == FIELD_REAL) {
        sqlite3_bind_double(insert, position, field.real);
    } else if (field.type == FIELD_TEXT) {
        sink_rewind(&copier->text, 0);
        repair_utf8(&copier->text, field.text);
        sqlite3_bind_text(insert, position, copier->text.begin, (int)sink_size(&copier->text),
                          SQLITE_TRANSIENT);
    } else {
        sqlite3_bind_null(insert, position);
    }
}

static void insert_row(struct copier *copier, sqlite3_stmt *insert)
{
    copier->is_good = sqlite3_step(insert) == SQLITE_DONE && sqlite3_reset(insert) == SQLITE_OK;
}

static void copy_fixed_table(struct copier *copier, const struct fixed_table *table)
{
    struct table_shape shape = shape_of_fixed(table);
    sqlite3_stmt *insert = create_table(copier, &shape);
    copier->is_good = insert != NULL;
    void *rows = table->type->open(copier->job->trace, &shape, *copier->job->filter, &NO_HINTS);
    while (copier->is_good && table->type->next(rows)) {
        for (size_t i = 0; i < shape.columns.count; i++)
            bind(copier, insert, i, table->type->field(rows, i));
        insert_row(copier, insert);
    }
    table->type->close(rows);
    sqlite3_finalize(insert);
    shape_free(&shape);
}

/* One pass fills the tables of all tracepoints that have events. */
static void copy_tracepoints(struct copier *copier)
{
    struct name_table tables = {.record_size = sizeof(struct stored_table)};
    struct event_row row;
    event_row_open(&row);
    struct cursor *cursor = cursor_open(copier->job->trace, copier->job->filter);
    for (const struct event *event; copier->is_good && (event = cursor_next(cursor));) {
        if (!event->tracepoint || !event->tracepoint->definition)
            continue;
        struct stored_table *table =
            name_table_find(&tables, slice_of(event->tracepoint->definition->name))->record;
        if (!table->shape.name) {
            table->shape = shape_of_tracepoint(event->tracepoint->definition, &copier->arena);
            table->insert = create_table(copier, &table->shape);
        }
        event_row_set(&row, event);
        for (size_t i = 0; table->insert && i < table->shape.columns.count; i++)
            bind(copier, table->insert, i, tracepoint_field(&row, &table->shape, i));
        if (table->insert)
            insert_row(copier, table->insert);
    }
    cursor_close(cursor);
    event_row_close(&row);
    for (size_t i = 0; i < tables.all.count; i++) {
        struct stored_table *table = tables.all.items[i]->record;
        sqlite3_finalize(table->insert);
        shape_free(&table->shape);
    }
    name_table_free(&tables);
}

bool export_sqlite(const struct export_job *job)
{
    errno = ESPIPE;
    if (!job->file->temporary_path)
        return false;
    struct copier copier = {.job = job, .text = sink_growing()};
    /* The file gets its name only when it is complete, so it needs no journal. */
    copier.is_good =
        sqlite3_open_v2(job->file->temporary_path, &copier.sqlite,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK &&
        sqlite3_exec(copier.sqlite, "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; BEGIN", NULL,
                     NULL, NULL) == SQLITE_OK;
    for (size_t i = 0; copier.is_good && i < FIXED_TABLE_COUNT; i++)
        copy_fixed_table(&copier, fixed_tables[i]);
    if (copier.is_good)
        copy_tracepoints(&copier);
    bool done =
        copier.is_good && sqlite3_exec(copier.sqlite, "COMMIT", NULL, NULL, NULL) == SQLITE_OK;
    if (!done)
        log_say(&job->trace->log, job->file->path, "cannot write: %s",
                sqlite3_errmsg(copier.sqlite));
    sqlite3_close(copier.sqlite);
    sink_free(&copier.text);
    arena_free(&copier.arena);
    errno = ECANCELED;
    return done;
}
