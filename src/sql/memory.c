#include "sql/memory.h"

#include "base/memory.h"

#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

static sqlite3_mem_methods usual;

static void *checked_malloc(int size)
{
    void *memory = usual.xMalloc(size);
    if (!memory)
        out_of_memory();
    return memory;
}

static void *checked_realloc(void *memory, int size)
{
    void *moved = usual.xRealloc(memory, size);
    if (!moved)
        out_of_memory();
    return moved;
}

void sql_share_memory_policy(void)
{
    if (sqlite3_config(SQLITE_CONFIG_GETMALLOC, &usual) != SQLITE_OK)
        return;
    sqlite3_mem_methods checked = usual;
    checked.xMalloc = checked_malloc;
    checked.xRealloc = checked_realloc;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &checked);
}

void sql_choose_temporary_store(struct sqlite3 *sqlite)
{
    /* Those that SQLite tries. */
    const char *folders[] = {
        getenv("SQLITE_TMPDIR"), getenv("TMPDIR"), "/var/tmp", "/usr/tmp", "/tmp", "."};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (folders[i] && access(folders[i], W_OK | X_OK) == 0)
            return;
    }
    sqlite3_exec(sqlite, "PRAGMA temp_store=MEMORY", NULL, NULL, NULL);
}
