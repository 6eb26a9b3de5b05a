/* What a report yields. Text, JSON and HTML are three views of it. */
#ifndef TDFT_REPORTS_COMMON_SECTION_H
#define TDFT_REPORTS_COMMON_SECTION_H

#include "analysis/call_tree.h"
#include "reports/common/verdict.h"

#include <math.h>
#include <stdarg.h>

enum unit {
    UNIT_TEXT,
    UNIT_COUNT,
    UNIT_BYTES,
    UNIT_DURATION,
    UNIT_PERCENT,
    UNIT_TIME,
    UNIT_FRAMES /* only in a table's last column; in JSON a list of strings */
};

/* A list of these ends with a null key. In JSON a duration is in ms, and its key ends in _ms. */
struct column {
    const char *key;
    const char *title;
    enum unit unit;
};

/* What was not measured is a null text or a NaN. */
struct cell {
    const char *text;
    double number;
    int64_t time_ns;
    const char *const *frames; /* innermost first, ending with null; it must outlive the table */
    const struct tracepoint
        *source; /* of a row's first cell: what its figures count; may be null */
};

#define TEXT_FROM(value, tracepoint) ((struct cell){.text = (value), .source = (tracepoint)})
#define TEXT(value) ((struct cell){.text = (value)})
#define NUMBER(value) ((struct cell){.number = (double)(value)})
#define TIME(value) ((struct cell){.time_ns = (value)})
#define FRAMES(value) ((struct cell){.frames = (value)})
#define UNMEASURED ((struct cell){.number = NAN})

struct table {
    const char *key;
    const char *title;
    const struct column *columns;
    size_t column_count;
    bool is_record;       /* one row, shown as a list of facts; in JSON an object */
    bool is_detail;       /* left out of the overview of all reports */
    bool keeps_end;       /* where rows must be left out, the last ones matter most */
    size_t shown_rows;    /* in text, unless all are asked for */
    size_t rows_left_out; /* by the report itself, which a note then explains */
    VECTOR(struct cell) cells;
    struct section *section;
};

enum {
    SERIES_POINT_LIMIT = 1024
};

struct point {
    int64_t time_ns; /* on the steady clock */
    double value;
};

/* Past the limit, neighbouring points merge into the higher one. */
struct series {
    const char *name;
    VECTOR(struct point) points;
    size_t stride;
    size_t merged;
};

struct chart {
    const char *title;
    enum unit unit;
    enum {
        CHART_LINES,
        CHART_BARS
    } kind;
    VECTOR(struct series) series;
};

enum importance {
    REMARK = 10,
    NOTABLE = 30,
    WORRYING = 60,
    GRAVE = 80,
    FATAL = 100,
    CAUSE_FOUND = 200 /* only a verdict */
};

struct finding {
    int importance;
    size_t order;
    const char *report;
    const char *text;
};

typedef VECTOR(struct finding) finding_list;

struct section {
    const char *name;
    const char *title;
    bool has_data;
    bool outlives_events; /* its figures hold although events were overwritten or lost */
    VECTOR(struct verdict) verdicts;
    finding_list findings;
    VECTOR(const char *) notes; /* what limits the figures, and how to get more */
    VECTOR(struct table *) tables;
    VECTOR(struct chart *) charts;
    const struct call_tree *flame;
    enum unit flame_unit;
    struct arena arena;
};

void add_finding(struct section *section, int importance, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void add_note(struct section *section, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Copies the text, to live as long as the section, and frees the sink. */
const char *keep_and_free(struct section *section, struct sink *text);

/* Both give a text that lives as long as the section. */
const char *sentence(struct section *section, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
const char *keep_formatted(struct section *section, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

struct table *add_table(struct section *section, const char *key, const char *title,
                        const struct column *columns);
struct table *add_record(struct section *section, const char *key, const struct column *columns);

/* Takes one cell for each column, and copies their text. */
#define ADD_ROW(table, ...) add_row(table, (const struct cell[]){__VA_ARGS__})
void add_row(struct table *table, const struct cell *cells);

/* Largest first. Equal rows go by their first column. */
void sort_rows(struct table *table, size_t column);
void sort_rows_from(struct table *table, size_t first, size_t column);

static inline size_t row_count(const struct table *table)
{
    return table->cells.count / table->column_count;
}

static inline struct cell *row_at(const struct table *table, size_t row)
{
    return &table->cells.items[row * table->column_count];
}

/* Null if there is none. */
const struct table *find_table(const struct section *section, const char *key);

void series_add(struct series *series, int64_t time_ns, double value);

struct chart *add_chart(struct section *section, const char *title, enum unit unit);

/* Takes over the series' points, unless it has none. */
void chart_take(struct chart *chart, const char *name, struct series *series);

/* On the steady clock. INT64_MAX if it has no points. */
int64_t chart_start_ns(const struct chart *chart);

/* A value with its unit. It lives as long as the section. */
const char *spelled(struct section *section, enum unit unit, double number);
/* Not for frames, which each view lays out in its own way. */
void put_cell(struct sink *out, enum unit unit, const struct cell *cell);

void section_free(struct section *section);

#endif
