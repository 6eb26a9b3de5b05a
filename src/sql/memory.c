#include "sql/memory.h"

#include "base/memory.h"

#include <sqlite3.h>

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
