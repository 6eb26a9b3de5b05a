/* Which object held a code address at a given time, and what the code there is called. */
#ifndef TDFT_MODEL_CODE_MAP_H
#define TDFT_MODEL_CODE_MAP_H

#include "base/calendar.h"
#include "base/hash.h"
#include "layout/format.h"

#include <pthread.h>

enum naming {
    NAMING_WORKS, /* even if the object has no name for that address */
    NAMING_FILE_GONE,
    NAMING_FILE_CHANGED,
};

struct mapping {
    struct mapping_record stored;
    const char *path;     /* empty: no object is there any more */
    const char *build_id; /* in hexadecimal; empty if it has none */
    enum naming trouble;  /* met while naming an address */
};

struct source_frame {
    const char *function; /* null if unknown */
    const char *line;     /* such as "file.c:12"; null if unknown */
};

/*
 * Innermost first: the functions that were inlined at an address, and then the one that holds it.
 */
struct source_frames {
    const struct source_frame *items;
    size_t count;
};

struct code_name {
    uint64_t address; /* of an instruction, or within it */
    int64_t since_ns; /* its mapping's */
    uint64_t bias;
    const char *object; /* null if no object is known to have been there */
    struct source_frames frames;
};

/*
 * Finds names in object files. What it gives must outlive the model. It may be called by any
 * thread.
 */
struct code_namer {
    enum naming (*name)(struct code_namer *self, const struct mapping *mapping, uint64_t address,
                        struct source_frames *frames);
};

/* An answer, and for how long it holds. */
struct code_place {
    struct code_name name;
    size_t index; /* counts within the process */
    bool is_return;
    bool is_settled; /* the right object was asked, so no other machine could say more */
    struct period period;
    struct code_place *earlier; /* an answer for another period */
    uint64_t key;
    UT_hash_handle hh;
};

typedef VECTOR(struct code_name) code_names;

/* Its times are steady ones as they are stored, without the clock's base. */
struct code_map {
    VECTOR(struct mapping) mappings;
    code_names stored;
    code_names first_release; /* its addresses are as events hold them, return addresses too */
    pthread_mutex_t lock;     /* guards the rest, and each mapping's trouble */
    struct code_place *table;
    VECTOR(const struct code_place *) places;
    struct arena arena;
};

void code_map_init(struct code_map *map);
/* After the first three members are filled in, in any order and with any repeats. */
void code_map_finish(struct code_map *map);
void code_map_free(struct code_map *map);

struct code_address {
    uint64_t value;
    bool is_return; /* so the instruction of interest is the call before it */
};

/* Never null. `namer` may be. Several threads may call this at once. */
const struct code_place *code_map_find(struct code_map *map, struct code_namer *namer,
                                       struct code_address address, int64_t time_ns);

#endif
