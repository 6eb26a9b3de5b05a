/* The printf-like templates of tracepoints, read one piece at a time without allocating. */
#ifndef TDFT_TEMPLATE_TEMPLATE_H
#define TDFT_TEMPLATE_TEMPLATE_H

#include "base/sink.h"

enum {
    TEMPLATE_ARGUMENT_LIMIT = 64,
    TEMPLATE_WIDTH_LIMIT = 32000,
    STACK_FRAME_LIMIT = 1024,
    AMOUNT_NONE = -1, /* no width or precision */
    AMOUNT_STAR = -2,
};

enum {
    FLAG_LEFT = 1,
    FLAG_PLUS = 2,
    FLAG_SPACE = 4,
    FLAG_ALTERNATE = 8,
    FLAG_ZERO = 16,
};

enum storage {
    STORE_NOTHING,
    STORE_INT8,
    STORE_INT16,
    STORE_INT32,
    STORE_INT64,
    STORE_WORD, /* a pointer's size */
    STORE_DOUBLE,
    STORE_TEXT,
};

/* Arguments that say where in the code something happened. They make up an event's stack. */
enum code_kind {
    CODE_NONE,
    CODE_ADDRESS, /* %C: of an instruction; otherwise like %p */
    CODE_RETURN,  /* %R: a return address, which stands for the call before it; likewise */
    CODE_STACK,   /* %K: return addresses after all other arguments; it has no text and no name */
};

/* Literal text and the conversion after it. A piece without a conversion stores nothing. */
struct piece {
    struct slice literal;
    struct slice conversion; /* from the % to the letter */
    struct slice length;     /* such as "ll" */
    enum storage storage;
    enum code_kind code;
    int width;
    int precision;
    unsigned flags;
    char letter;
    bool is_signed;
    bool after_0x;
    bool plain;        /* no flag, width or precision */
    const char *error; /* if set, `conversion` is the faulty text and no piece follows */
};

/* Takes the next piece off the front of `rest`. Returns false at the end. */
bool template_next(struct slice *rest, struct piece *piece);

/* The word that the template puts before the argument, as in "fd=%d"; empty if there is none. */
struct slice piece_label(const struct piece *piece);

/* The exported name of an argument, counted from 0: its label if that is free, else aN. */
void template_argument_name(struct slice format, size_t index, struct sink *name);

/*
 * The position of the argument with this exported name, or with this name of the form aN; else
 * -1.
 */
int template_find_argument(struct slice format, struct slice name);

static inline bool piece_is_pointer(const struct piece *piece)
{
    return piece->letter == 'p' || piece->letter == 'J';
}

#endif
