/* A hash table from one word to another, in the probes' own pages. Its user locks it. */
#ifndef TDFT_PROBES_MEM_WORD_TABLE_H
#define TDFT_PROBES_MEM_WORD_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct word_entry {
    uint64_t key; /* 0: free */
    uint64_t value;
};

/* A zeroed one is empty. Past its first 64 KiB, between an eighth and three quarters are in use. */
struct word_table {
    struct word_entry *entries;
    size_t count;
    unsigned bits;
};

/* Null if the key is not there. */
struct word_entry *word_table_find(const struct word_table *table, uint64_t key);

/* A new entry has the value 0. Null if the table is full and no memory is left. */
struct word_entry *word_table_add(struct word_table *table, uint64_t key);

void word_table_remove(struct word_table *table, struct word_entry *entry);

#endif
