/*
 * SQLite reports a lack of memory in many ways, some of which look like a null value or a name that
 * is taken. With this it runs out in the same way as everything else.
 */
#ifndef TDFT_SQL_MEMORY_H
#define TDFT_SQL_MEMORY_H

struct sqlite3;

/* Before any other use of SQLite. */
void sql_share_memory_policy(void);

/* Keeps large sorts in memory where no folder would take SQLite's temporary files. */
void sql_choose_temporary_store(struct sqlite3 *sqlite);

#endif
