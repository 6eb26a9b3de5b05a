#include "probes/mem/word_table.h"

#include "probes/stacks/own_pages.h"

enum {
    FIRST_BITS = 8,
    BITS_WORTH_KEEPING = 12
};

static size_t capacity_of(const struct word_table *table)
{
    return table->entries ? (size_t)1 << table->bits : 0;
}

/* Addresses come in even strides, some of which one multiplication would pile up. */
static size_t home_of(const struct word_table *table, uint64_t key)
{
    uint64_t hash = key * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> (64 - table->bits);
}

/* The key's entry, or the free one that it would get. */
static struct word_entry *place_of(const struct word_table *table, uint64_t key)
{
    size_t mask = capacity_of(table) - 1;
    size_t index = home_of(table, key);
    while (table->entries[index].key != key && table->entries[index].key != 0)
        index = (index + 1) & mask;
    return &table->entries[index];
}

__attribute__((noinline)) static void resize(struct word_table *table, unsigned bits)
{
    struct word_table resized = {map_own_pages(sizeof(struct word_entry) << bits), table->count,
                                 bits};
    if (!resized.entries)
        return;
    struct word_table old = *table;
    for (size_t i = 0; i < capacity_of(&old); i++) {
        if (old.entries[i].key != 0)
            *place_of(&resized, old.entries[i].key) = old.entries[i];
    }
    *table = resized;
    if (old.entries)
        unmap_own_pages(old.entries, capacity_of(&old) * sizeof *old.entries);
}

struct word_entry *word_table_find(const struct word_table *table, uint64_t key)
{
    struct word_entry *entry = table->entries ? place_of(table, key) : NULL;
    return entry && entry->key != 0 ? entry : NULL;
}

struct word_entry *word_table_add(struct word_table *table, uint64_t key)
{
    if (table->count >= capacity_of(table) / 4 * 3) {
        resize(table, table->entries ? table->bits + 1 : FIRST_BITS);
        if (table->count >= capacity_of(table) / 16 * 15)
            return word_table_find(table, key);
    }
    struct word_entry *entry = place_of(table, key);
    if (entry->key == 0) {
        *entry = (struct word_entry){key, 0};
        table->count++;
    }
    return entry;
}

/* Later entries move back into the gap, so that no search ends too soon. */
void word_table_remove(struct word_table *table, struct word_entry *entry)
{
    size_t mask = capacity_of(table) - 1;
    size_t gap = (size_t)(entry - table->entries);
    for (size_t i = (gap + 1) & mask; table->entries[i].key != 0; i = (i + 1) & mask) {
        if (((i - home_of(table, table->entries[i].key)) & mask) >= ((i - gap) & mask)) {
            table->entries[gap] = table->entries[i];
            gap = i;
        }
    }
    table->entries[gap].key = 0;
    if (--table->count < capacity_of(table) / 8 && table->bits > BITS_WORTH_KEEPING)
        resize(table, table->bits - 1);
}
