/* Traced text and times, as the page's JSON has them. */
#ifndef TDFT_VIEWS_HTML_SHOWN_H
#define TDFT_VIEWS_HTML_SHOWN_H

#include "analysis/census.h"
#include "views/generator.h"

/* JSON being written, and how much of each thing it has room for. */
struct page {
    yajl_gen json;
    struct event_times origin; /* of the time axis */
    size_t rows;               /* of a table or a list */
    size_t verdict_rows;       /* the same for verdicts and their evidence */
    size_t flame_nodes;        /* roughly */
    size_t text_size;
};

/* Escaped as for a terminal, and cut to the page's size. Null gives null. */
void gen_shown_text(const struct page *page, const char *text);
void gen_shown_member(const struct page *page, const char *key, const char *text);
void gen_shown_list(const struct page *page, const char *key, const char *const *texts,
                    size_t count);

/* Nanoseconds from the origin. */
void gen_position(const struct page *page, int64_t steady_ns);
void gen_position_member(const struct page *page, const char *key, int64_t steady_ns);

/* As a string of digits, since a script's numbers cannot hold a date in nanoseconds. */
void gen_wall_member(const struct page *page, const char *key, int64_t time_ns);

#endif
