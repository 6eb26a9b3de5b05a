#include "reports/cache/locks.h"

enum {
    WRITE_LOCK,
    READ_LOCK,
    FILE_LOCK,
    LOCK_COUNT
};

struct lock_state {
    enum {
        LOCK_IDLE,
        LOCK_AWAITED,
        LOCK_HELD
    } state;
    int64_t since_ns;
    struct short_text caller;
};

struct thread_locks {
    struct lock_state locks[LOCK_COUNT];
};

enum lock_step {
    STEP_WAITS,
    STEP_LOCKS,
    STEP_UNLOCKS,
    STEP_COUNT
};

static struct slice caller_of(int kind, const struct value *values)
{
    return kind == FILE_LOCK ? slice_of("") : values[kind == WRITE_LOCK ? 2 : 1].text;
}

static void follow_lock(struct cache_locks *locks, const struct event *event, int role,
                        const struct value *values)
{
    static const char *const waits[] = {"write lock, waiting", "read lock, waiting",
                                        "file lock, waiting"};
    static const char *const holds[] = {"write lock, held", "read lock, held"};
    int kind = (role - WRITE_WAIT) / STEP_COUNT;
    int step = (role - WRITE_WAIT) % STEP_COUNT;
    struct lock_state *lock = &VECTOR_AT(locks->threads, event_thread(event)->index)->locks[kind];
    int64_t length_ns = elapsed_ns(lock->since_ns, event->steady_ns);
    lock->since_ns = event->steady_ns;
    if (step == STEP_WAITS) {
        lock->caller = shortened(caller_of(kind, values));
        lock->state = LOCK_AWAITED;
    } else if (step == STEP_LOCKS && lock->state == LOCK_AWAITED) {
        group_time(&locks->times, waits[kind], lock->caller.text, length_ns);
        bool has_failed = kind == WRITE_LOCK && values[3].bits != 0;
        lock->state = has_failed ? LOCK_IDLE : LOCK_HELD;
    } else {
        if (step == STEP_UNLOCKS && lock->state == LOCK_HELD)
            group_time(&locks->times, holds[kind], lock->caller.text, length_ns);
        lock->state = LOCK_IDLE;
    }
}

void locks_feed(struct cache_locks *locks, const struct event *event, enum lock_role role,
                const struct value *values)
{
    if (role == OTHER_JVM_WAIT)
        group_time(&locks->times, "another JVM's class load", NULL,
                   (int64_t)(values[5].bits * 1000));
    else
        follow_lock(locks, event, (int)role, values);
}

void locks_note_loss(struct cache_locks *locks, const struct event *loss)
{
    *VECTOR_AT(locks->threads, event_thread(loss)->index) = (struct thread_locks){0};
}

void add_locks(const struct cache_locks *locks, struct section *section)
{
    static const struct column columns[] = {
        {"lock", "Lock", UNIT_TEXT},    {"caller", "Caller", UNIT_TEXT},
        {"count", "Times", UNIT_COUNT}, {"total", "Total", UNIT_DURATION},
        {"max", "Max", UNIT_DURATION},  {0}};
    struct table *table = add_table(section, "locks", "Locks", columns);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&locks->times, i)); i++)
        ADD_ROW(table, TEXT(group->parts[0]), TEXT(group->parts[1]), NUMBER(group->count),
                NUMBER(group->durations.total), NUMBER(group->durations.longest));
    sort_rows(table, 3);
    if (section->has_data && row_count(table) == 0)
        add_note(section, "No lock wait was recorded. Record with: maximal=j9shr.354-363");
}

void locks_free(struct cache_locks *locks)
{
    groups_free(&locks->times);
    free(locks->threads.items);
}
