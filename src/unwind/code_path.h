/*
 * A depth-first search of the paths through x86-64 code, which keeps track of rsp and rbp. It has a
 * fixed size, so it may miss a path, but it never makes one up.
 */
#ifndef TDFT_UNWIND_CODE_PATH_H
#define TDFT_UNWIND_CODE_PATH_H

#include "unwind/x86_instruction.h"

enum {
    WORD_SIZE = 8,
    FORK_LIMIT = 32,
    TURN_LIMIT = 256,
    VISITED_BITS = 2048
};

enum anchor {
    NOWHERE,
    FROM_RSP,
    FROM_RBP
};

/* An address on the stack, in terms of what a register held where the path began. */
struct place {
    enum anchor anchor;
    int offset;
};

struct point {
    uintptr_t pc;
    struct place rsp;
    struct place rbp;
};

struct path {
    uintptr_t origin;
    struct point end;
    unsigned turn_count;
    uint8_t turns[TURN_LIMIT / 8]; /* a bit for each branch, set if it was taken */
};

struct path_search {
    struct code_range code;
    unsigned steps_left;
    struct path path;
    /* The branches that are yet to be taken, in a ring that forgets the oldest. */
    struct point forks[FORK_LIMIT];
    uint8_t fork_turns[FORK_LIMIT];
    unsigned next_fork;
    unsigned fork_count;
    uint8_t visited[VISITED_BITS / 8]; /* jumps and branches, by the low bits of their address */
};

void start_search(struct path_search *search, struct code_range code, uintptr_t origin,
                  unsigned step_limit);
/* Gives the instruction at the path's end, for one of the next two. False if the search is over. */
bool look_ahead(struct path_search *search, struct instruction *instruction);
/* A call is stepped over. */
void go_on(struct path_search *search, const struct instruction *instruction);
void turn_back(struct path_search *search);

/* Goes along a path again. */
struct replay {
    struct code_range code;
    const struct path *path;
    unsigned turn;
    struct point before; /* the latest instruction */
    struct point after;
};

struct replay replay_of(struct code_range code, const struct path *path);
/* False at the path's end. */
bool replay_next(struct replay *replay, struct instruction *instruction);

/* Nowhere, unless the base is rsp or rbp and its value is known. */
struct place place_at(const struct point *point, enum x86_register base, int64_t offset);

static inline bool is_same_place(struct place one, struct place other)
{
    return one.anchor != NOWHERE && one.anchor == other.anchor && one.offset == other.offset;
}

#endif
