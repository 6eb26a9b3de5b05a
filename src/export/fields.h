/* An event as a row, for SQL and CSV. The fields are those of JSONL. */
#ifndef TDFT_EXPORT_FIELDS_H
#define TDFT_EXPORT_FIELDS_H

#include "export/json.h"
#include "export/stamp.h"

enum field_type {
    FIELD_NULL,
    FIELD_INTEGER,
    FIELD_REAL,
    FIELD_TEXT
};

struct field {
    enum field_type type;
    int64_t integer;
    double real;
    struct slice text; /* any bytes; valid until the next field is asked for */
};

struct column_type {
    const char *name;
    enum field_type type;
};

enum event_column {
    COLUMN_TIME,
    COLUMN_TIME_NS,
    COLUMN_HOST,
    COLUMN_PID,
    COLUMN_THREAD,
    COLUMN_THREAD_NAME,
    WRITER_COLUMN_END,
    COLUMN_COMPONENT = WRITER_COLUMN_END,
    COLUMN_ID,
    COLUMN_NAME,
    COLUMN_TYPE,
    COLUMN_LEVEL,
    COLUMN_ARGS,
    COLUMN_MESSAGE,
    COLUMN_COUNT,
    COLUMN_FILE,
    COLUMN_STACK,
    EVENT_COLUMN_COUNT,
};

extern const struct column_type event_columns[EVENT_COLUMN_COUNT];

struct event_row {
    const struct event *event;
    bool is_decoded;
    struct arguments arguments;
    struct json json;
    struct stamp stamp;
    struct sink text;
};

void event_row_open(struct event_row *row);
void event_row_close(struct event_row *row);

static inline void event_row_set(struct event_row *row, const struct event *event)
{
    row->event = event;
    row->is_decoded = false;
}

struct field event_field(struct event_row *row, enum event_column column);

/* Pointers are text, as in JSONL, and so is an integer that is too large for a signed one. */
struct field argument_field(struct event_row *row, size_t index);
enum field_type argument_type(const struct piece *piece);

static inline struct field integer_field(int64_t integer)
{
    return (struct field){.type = FIELD_INTEGER, .integer = integer};
}

static inline struct field text_field(const char *text)
{
    return (struct field){.type = text ? FIELD_TEXT : FIELD_NULL, .text = slice_of(text)};
}

#endif
