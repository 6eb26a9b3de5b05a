/*
 * SQLite reports a lack of memory in many ways, some of which look like a null value or a name that
 * is taken. With this it runs out in the same way as everything else.
 */
#ifndef TDFT_SQL_MEMORY_H
#define TDFT_SQL_MEMORY_H

/* Before any other use of SQLite. */
void sql_share_memory_policy(void);

#endif
