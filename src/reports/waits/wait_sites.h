/* Waits summed by process, kind and stack, whatever they were learnt from. */
#ifndef TDFT_REPORTS_WAITS_WAIT_SITES_H
#define TDFT_REPORTS_WAITS_WAIT_SITES_H

#include "reports/common/section.h"

/* Its texts must live as long as the section. */
struct wait {
    const char *kind;
    const char *site;
    const char *const *frames;     /* ends with null */
    double length_ns;              /* NaN if unknown */
    const struct process *process; /* null for a javacore's */
};

/* A zeroed one is empty. */
struct wait_sites {
    struct wait_site *all; /* a hash table */
    bool names_processes;
    struct arena arena;
};

/* After any that name the process. */
enum wait_column {
    WAIT_COLUMN_KIND,
    WAIT_COLUMN_COUNT,
    WAIT_COLUMN_TOTAL,
    WAIT_COLUMN_MAX,
    WAIT_COLUMN_SITE
};

void count_wait(struct wait_sites *sites, struct wait wait);
/* For several at once, of which `wait` is the longest. */
void count_waits(struct wait_sites *sites, struct wait wait, size_t count, double total_ns);
/* Adds a table, longest total first and then most frequent, and frees the sites. */
struct table *move_waits_to_table(struct section *section, struct wait_sites *sites);

#endif
