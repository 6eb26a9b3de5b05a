/* What each thread of a JVM did last, gathered in one pass over an incident's trace. */
#ifndef TDFT_REPORTS_VERDICT_STORY_H
#define TDFT_REPORTS_VERDICT_STORY_H

#include "analysis/dump_names.h"
#include "reports/verdict/memory_error.h"

enum dump_kind {
    DUMP_CORE = 1,
    DUMP_HEAP = 2,
    DUMP_JAVACORE = 4,
    DUMP_SNAP = 8,
};

/* The dumps that a thread wrote for one event. */
struct dumping {
    struct clue first;
    struct trail_point last;
    struct trail_point previous; /* the end of those that it wrote for the event before */
    struct dump_stamp stamp;
    unsigned kinds; /* of enum dump_kind, by their names */
    bool is_open;
    bool follows_signal_handler;
};

/*
 * What lay behind a thread's uncaught exception. It is noted at once, since printing it adds more.
 */
struct death {
    uint64_t error_place;  /* that of the OutOfMemoryError that it died of; else 0 */
    bool may_follow_error; /* no other exception came after one, but the way is not plain */
    bool may_be_for_direct_buffer;
};

/* One thread's part. The exception buffer counts as a thread, with assertions only. */
struct trail {
    const struct thread *thread;
    const struct thread_name *writer; /* the latest */
    bool is_reserved;
    struct trail_point last;
    /* Those of exceptions leave out OutOfMemoryErrors, and a stack walk is a new Throwable's. */
    struct clue latest[ROLE_COUNT];
    struct clue missing_main_class;
    bool has_main_class;
    struct clue exception_class; /* the last that it loaded */
    struct trail_point class_looked_up;
    unsigned guards_in_a_row;
    unsigned open_guards; /* of those */
    struct death death;
    struct memory_error error;
    struct dumping dumping;
    UT_hash_handle hh;
};

/* A zeroed one is empty. */
struct story {
    struct trail *trails; /* a hash table, in order of their first events */
    struct trail *recent;
    const struct trail *last_to_write;
    const struct clue *exit; /* each null if it has none */
    const struct clue *winding_up;
    int64_t last_ns;
    bool lacks_arguments;
    struct slice main_class; /* as the launcher was given it; borrowed */
    struct clue reserved_failure;
    struct clue excessive_gc;
    /* The first failure below 4 GB, of any thread, and the class that it was for, if any. */
    struct clue first_low_failure;
    struct clue first_low_class;
};

/* `watch` is from clue_watch_of, and may be null. */
void story_feed(struct story *story, const struct event *event, const struct watch *watch);
void story_note_loss(struct story *story, const struct event *loss);
void story_free(struct story *story);

#endif
