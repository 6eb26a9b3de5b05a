/* The wait probe's ledgers. docs/file-format.md describes them. Times are on the steady clock. */
#ifndef TDFT_LAYOUT_WAIT_LEDGERS_H
#define TDFT_LAYOUT_WAIT_LEDGERS_H

#include <stdbool.h>
#include <stdint.h>

enum wait_kind {
    WAIT_NONE,
    WAIT_MUTEX,
    WAIT_READ_LOCK,
    WAIT_WRITE_LOCK,
    WAIT_GUARD, /* of a C++ static that another call is initialising */
    WAIT_CONDITION,
    WAIT_SEMAPHORE,
    WAIT_JOIN,
    WAIT_BARRIER,
    WAIT_ONCE,
    WAIT_FUTEX,
    WAIT_SLEEP,
    WAIT_SIGNAL,
    WAIT_POLL,
    WAIT_CHILD,
    /* The object of these is a descriptor. */
    WAIT_READ,
    WAIT_WRITE,
    WAIT_ACCEPT,
    WAIT_CONNECT,
    WAIT_FILE_LOCK,
    WAIT_KIND_COUNT
};

static inline const char *wait_kind_name(enum wait_kind kind)
{
    static const char *const names[WAIT_KIND_COUNT] = {
        "none",  "mutex",   "rwlock-read", "rwlock-write", "guard",   "condition", "semaphore",
        "join",  "barrier", "once",        "futex",        "sleep",   "signal",    "poll",
        "child", "read",    "write",       "accept",       "connect", "file-lock"};
    return names[kind];
}

static inline bool is_lock_wait(enum wait_kind kind)
{
    return kind >= WAIT_MUTEX && kind <= WAIT_GUARD;
}

enum wait_flag {
    WAIT_IS_LIMITED = 1,      /* it has a deadline, or libc is about to refuse it */
    WAIT_IS_ROBUST = 2,       /* the owner's end frees the mutex */
    WAIT_IS_SHARED = 4,       /* the owner may be in another process */
    WAIT_PREFERS_WRITERS = 8, /* a reader queues behind a waiting writer */
    WAIT_IS_IN_CHILD = 16,    /* of a fork, so the owner may have stayed in the parent */
    WAIT_OWNER_FORKED = 32,   /* the owner took the lock before it forked this process */
};

/* Its thread clears `kind` before it changes the rest, and sets it last. */
struct current_wait {
    int64_t since_ns;
    uint64_t object; /* an address, a pthread_t or a descriptor */
    uint64_t lock;   /* what it must take to go on: the object, a condition's mutex, or 0 */
    uint64_t site;   /* a return address or a stack reference */
    uint32_t owner;  /* of the lock just after `since_ns`, by libc's own record; 0 if unknown */
    uint16_t flags;
    uint16_t kind;
    uint64_t check; /* shows a copy that mixes two waits */
};

static inline uint64_t check_of_wait(const struct current_wait *wait)
{
    return (uint64_t)wait->since_ns + 3 * wait->object + 5 * wait->lock + 7 * wait->site +
           ((uint64_t)wait->owner << 32 | (uint64_t)wait->flags << 16 | wait->kind);
}

enum {
    HELD_LOCK_LIMIT = 26,
    HELD_FOR_READING = 1, /* added to the lock's address */
    PASSED_LOCK_LIMIT = 32
};

/*
 * Listed after the lock is taken and struck out before it is released, so none is listed falsely.
 */
struct held_lock {
    uint64_t lock; /* 0: a gap. Whichever thread releases the lock writes that. */
    uint64_t site;
};

enum table_state {
    TABLE_FREE,
    TABLE_LIVE,
    TABLE_ENDED, /* its thread ended with locks held */
    TABLE_CHANGING
};

/* LEDGER_THREAD_WAITS */
struct thread_table {
    uint32_t state;
    uint32_t thread_id;
    uint64_t handle; /* its pthread_t */
    char name[16];
    int64_t ended_ns;
    uint32_t unlisted; /* locks that it holds, for which there was no room */
    uint32_t held_count;
    struct held_lock held[HELD_LOCK_LIMIT];
    struct current_wait wait;
};

/* LEDGER_WAIT_TOTALS is an array of these. It counts waits that have ended. */
struct wait_total {
    uint64_t key; /* a stored stack's number, with the kind in the high half; 0 if unused */
    uint64_t count;
    uint64_t total_ns;
    uint64_t max_ns;
};

/* LEDGER_WAIT_PROCESS */
struct process_waits {
    uint32_t threads_without_table;
    uint32_t has_more_passed_locks;
    uint64_t passed_locks[PASSED_LOCK_LIMIT];    /* taken by one thread and released by another */
    struct wait_total unplaced[WAIT_KIND_COUNT]; /* for which no other total had room */
};

_Static_assert(sizeof(struct thread_table) == 512, "the layout is fixed");

#endif
