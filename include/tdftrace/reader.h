/*
 * Reads .tdft and OpenJ9 .trc files as one stream of events in time order. Link with
 * `pkg-config --libs tdftrace-reader`. One thread at a time may use a reader. If memory runs
 * out, the events end and the status is TDFT_READ_FAILED.
 */
#ifndef TDFT_READER_H
#define TDFT_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct tdft_reader tdft_reader;

/*
 * Both lists end with a null pointer, and `definitions` may itself be null. Always gives a
 * reader; see tdft_reader_status.
 */
tdft_reader *tdft_reader_open(const char *const traces[], const char *const definitions[]);
void tdft_reader_close(tdft_reader *reader);

/* Moves to the next event. False at the end. */
bool tdft_reader_next(tdft_reader *reader);

/* The values are the exit statuses of `tdftrace`. Damage may come to light only while reading. */
enum tdft_read_status {
    TDFT_READ_OK = 0,
    TDFT_READ_FAILED = 1,
    TDFT_READ_DAMAGED = 3
};
enum tdft_read_status tdft_reader_status(const tdft_reader *reader);

/* All errors and warnings so far, one to a line. Valid until the next call on the reader. */
const char *tdft_reader_messages(tdft_reader *reader);

/* The rest describe the current event. Strings are valid until the reader moves. */

enum tdft_number_field {
    TDFT_FIELD_TIME_NS, /* since 1970, UTC */
    TDFT_FIELD_PID,
    TDFT_FIELD_THREAD,
    TDFT_FIELD_ID,
    TDFT_FIELD_LEVEL,
    TDFT_FIELD_LOST_COUNT, /* for the type "Lost" */
    TDFT_FIELD_STEADY_NS   /* differences of this are durations, even across a step of the clock */
};

/* -1 for what the trace does not hold. */
int64_t tdft_event_number(const tdft_reader *reader, enum tdft_number_field field);

enum tdft_text_field {
    TDFT_FIELD_HOST,
    TDFT_FIELD_THREAD_NAME,
    TDFT_FIELD_COMPONENT,
    TDFT_FIELD_NAME,
    TDFT_FIELD_TYPE,
    TDFT_FIELD_MESSAGE, /* unescaped: it holds whatever bytes the program traced */
    TDFT_FIELD_FILE
};

/* Null for what the trace does not hold. */
const char *tdft_event_text(tdft_reader *reader, enum tdft_text_field field);

enum tdft_value_kind {
    TDFT_VALUE_ABSENT, /* not recorded, a null string, or bytes that do not fit the template */
    TDFT_VALUE_SIGNED,
    TDFT_VALUE_UNSIGNED,
    TDFT_VALUE_POINTER,
    TDFT_VALUE_REAL,
    TDFT_VALUE_TEXT,
    TDFT_VALUE_CUT_TEXT
};

struct tdft_value {
    const char *name;
    enum tdft_value_kind kind;
    uint64_t integer; /* cast it to int64_t for TDFT_VALUE_SIGNED */
    double real;
    const char *text; /* with no NUL after it */
    size_t text_size;
};

/* Counts from 0. False past the last argument. */
bool tdft_event_argument(const tdft_reader *reader, size_t index, struct tdft_value *value);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
