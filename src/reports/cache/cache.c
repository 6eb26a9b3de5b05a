/* Whether the shared class cache is being used, and if not, why. */
#include "reports/common/groups.h"
#include "reports/common/report.h"

enum role {
    /* These are counted. */
    CLASS_FOUND,
    CLASS_MISSED,
    CLASS_DECLINED,
    CLASS_FOUND_EVENT,
    CLASS_STORED,
    AOT_FOUND,
    AOT_MISSED,
    AOT_DECLINED,
    AOT_STORED,
    AOT_NOT_STORED,
    COUNTED_ROLES,
    WRITE_WAIT,
    WRITE_LOCKED,
    WRITE_UNLOCKED,
    READ_WAIT,
    READ_LOCKED,
    READ_UNLOCKED,
    FILE_WAIT,
    FILE_LOCKED,
    OTHER_JVM_WAIT,
    STARTING,
    STARTED,
    START_FAILED,
    INNER_RESULT,
    INNER_FAILED,
    NOTICE,
    TROUBLE,
    FULL,
};

static const struct watch watches[] = {
    {"j9shr", 1326, CLASS_FOUND, ""},
    {"j9shr", 1327, CLASS_MISSED, "s"},
    {"j9shr", 1328, CLASS_DECLINED, ""},
    {"j9shr", 1197, CLASS_DECLINED, ""},
    {"j9shr", 1297, CLASS_FOUND_EVENT, ""},
    {"j9shr", 1514, CLASS_STORED, ""},
    {"j9shr", 1333, CLASS_STORED, ""},
    {"j9shr", 662, AOT_FOUND, "n"},
    {"j9shr", 661, AOT_DECLINED, ""},
    {"j9shr", 659, AOT_STORED, "n"},
    {"j9shr", 354, WRITE_WAIT, "..s"},
    {"j9shr", 355, WRITE_LOCKED, "...n"},
    {"j9shr", 356, WRITE_UNLOCKED, ""},
    {"j9shr", 358, READ_WAIT, ".s"},
    {"j9shr", 361, READ_LOCKED, ""},
    {"j9shr", 362, READ_UNLOCKED, ""},
    {"j9shr", 744, FILE_WAIT, ""},
    {"j9shr", 749, FILE_LOCKED, ""},
    {"j9shr", 1309, OTHER_JVM_WAIT, ".....n"},
    {"j9shr", 10, STARTING, "s"},
    {"j9shr", 11, STARTED, ""},
    {"j9shr", 12, START_FAILED, ""},
    {"j9shr", 15, START_FAILED, ""},
    {"j9shr", 16, START_FAILED, ""},
    {"j9shr", 17, START_FAILED, ""},
    {"j9shr", 18, START_FAILED, ""},
    {"j9shr", 2304, START_FAILED, ""},
    {"j9shr", 2305, START_FAILED, ""},
    {"j9shr", 2306, START_FAILED, ""},
    {"j9shr", 2307, START_FAILED, ""},
    {"j9shr", 2308, START_FAILED, ""},
    {"j9shr", 2309, START_FAILED, ""},
    {"j9shr", 1039, INNER_RESULT, "n"},
    {"j9shr", 1036, INNER_FAILED, ""},
    {"j9shr", 1037, INNER_FAILED, ""},
    {"j9shr", 1203, INNER_FAILED, ""},
    {"j9shr", 1212, INNER_FAILED, ""},
    {"j9shr", 1276, INNER_FAILED, ""},
    {"j9shr", 2169, INNER_FAILED, ""},
    {"j9shr", 2170, INNER_FAILED, ""},
    {"j9shr", 2269, NOTICE, ""},
    {"j9shr", 1094, NOTICE, ""},
    {"j9shr", 1093, TROUBLE, ""},
    {"j9shr", 1697, TROUBLE, ""},
    {"j9shr", 2272, TROUBLE, ""},
    {"j9shr", 2045, FULL, ""},
    {"j9shr", 2046, FULL, ""},
    {"j9shr", 2047, FULL, ""},
    {"j9shr", 2198, FULL, ""},
    {"j9shr", 2201, FULL, ""},
    {0},
};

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
    } stage;
    int64_t since_ns;
    struct short_text caller;
};

struct thread_locks {
    struct lock_state locks[LOCK_COUNT];
};

struct cache {
    double counts[COUNTED_ROLES];
    struct groups misses;
    struct groups locks;
    struct groups startups; /* name, verdict, reason */
    struct groups notices;  /* tracepoint, message; the amount is the role */
    VECTOR(struct thread_locks) threads;
    struct short_text name;
    struct short_text reason;
    struct section scratch;
};

static void follow_lock(struct cache *cache, const struct event *event, int role,
                        const struct value *values)
{
    static const char *const waits[] = {"write lock, waiting", "read lock, waiting",
                                        "file lock, waiting"};
    static const char *const holds[] = {"write lock, held", "read lock, held"};
    int kind = (role - WRITE_WAIT) / 3;
    int step = (role - WRITE_WAIT) % 3;
    struct lock_state *lock = &VECTOR_AT(cache->threads, event_thread(event)->index)->locks[kind];
    if (step == 0)
        lock->caller =
            shortened(kind == FILE_LOCK ? slice_of("") : values[kind == WRITE_LOCK ? 2 : 1].text);
    else if ((int)lock->stage == step)
        group_time(&cache->locks, step == LOCK_AWAITED ? waits[kind] : holds[kind],
                   lock->caller.text, elapsed_ns(lock->since_ns, event->steady_ns));
    bool is_acquired =
        step == 1 && lock->stage == LOCK_AWAITED && (kind != WRITE_LOCK || values[3].bits == 0);
    lock->stage = step == 0 ? LOCK_AWAITED : (is_acquired ? LOCK_HELD : LOCK_IDLE);
    lock->since_ns = event->steady_ns;
}

/*
 * The inner start repeats for retries and layers. The verdict is the outer one's, and the
 * reason the last inner failure.
 */
static void follow_startup(struct cache *cache, const struct event *event, int role,
                           const struct value *values)
{
    static const char *const inner_results[] = {"",
                                                "it failed",
                                                "the cache is corrupt",
                                                "the cache had to be reset",
                                                "the cache had to be reset",
                                                "there is no cache"};
    const char *message = message_of(&cache->scratch, event);
    if (role == STARTING) {
        cache->name = shortened(values[0].text);
        cache->reason = shortened(slice_of(""));
    } else if (role == INNER_FAILED || (role == INNER_RESULT && values[0].bits != 0)) {
        cache->reason =
            shortened(slice_of(role == INNER_RESULT && 0 - values[0].bits < COUNT_OF(inner_results)
                                   ? inner_results[0 - values[0].bits]
                                   : message));
    } else if (role != INNER_RESULT) {
        group_add(&cache->startups, cache->name.text, role == STARTED ? "started" : message,
                  role == STARTED ? "" : cache->reason.text, role == START_FAILED);
    }
}

static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    const struct value *values = arguments->values;
    /* Storing a method gives an address, or one of these small codes. */
    const uint64_t highest_store_code = 7;
    struct cache *cache = state;
    if (role == CLASS_MISSED)
        group_add(&cache->misses, shortened(values[0].text).text, NULL, NULL, 0);
    if (role == AOT_FOUND || role == AOT_STORED)
        cache->counts[role + (values[0].bits <= (role == AOT_STORED ? highest_store_code : 0))]++;
    else if (role < COUNTED_ROLES)
        cache->counts[role]++;
    else if (role <= FILE_LOCKED)
        follow_lock(cache, event, role, values);
    else if (role == OTHER_JVM_WAIT)
        group_time(&cache->locks, "another JVM's class load", NULL,
                   (int64_t)(values[5].bits * 1000));
    else if (role <= INNER_FAILED)
        follow_startup(cache, event, role, values);
    else
        group_add(&cache->notices, event->tracepoint->label, message_of(&cache->scratch, event),
                  NULL, 0)
            ->amount = role;
    arena_free(&cache->scratch.arena);
}

static void note_loss(void *state, const struct event *loss)
{
    struct cache *cache = state;
    *VECTOR_AT(cache->threads, event_thread(loss)->index) = (struct thread_locks){0};
}

static bool was_always_on(const struct scene *scene, enum role role)
{
    const struct watch *watch = watches;
    while (watch->role != (int)role)
        watch++;
    unsigned needed = DOUBTS_NOT_ALWAYS_ON | (*watch->expects ? DOUBT_NO_ARGUMENTS : 0);
    return !(coverage_of_tracepoint(&scene->coverage, watch->component, watch->id) & needed);
}

static void add_classes(const double *counts, const struct scene *scene, struct section *section)
{
    static const struct column columns[] = {
        {"hits", "Classes found", UNIT_COUNT},
        {"misses", "Classes missed", UNIT_COUNT},
        {"declined", "Lookups declined", UNIT_COUNT},
        {"stored", "Classes stored", UNIT_COUNT},
        {"hit_rate", "Class hit rate", UNIT_PERCENT},
        {"estimated_hit_rate", "Estimated hit rate", UNIT_PERCENT},
        {0}};
    bool has_hits = was_always_on(scene, CLASS_FOUND);
    bool has_misses = was_always_on(scene, CLASS_MISSED);
    bool has_stores = was_always_on(scene, CLASS_STORED);
    bool is_exact = has_hits && has_misses;
    double hits = has_hits ? counts[CLASS_FOUND] : NAN;
    if (!has_hits && was_always_on(scene, CLASS_FOUND_EVENT))
        hits = counts[CLASS_FOUND_EVENT];
    double misses = has_misses ? counts[CLASS_MISSED] : NAN;
    double stores = has_stores ? counts[CLASS_STORED] : NAN;
    double rate = 100 * hits / (hits + (is_exact ? misses : stores));
    if (!is_exact && section->has_data)
        add_note(section,
                 "Class %s were not recorded%s. Record with: "
                 "maximal={j9shr.1197,j9shr.1322,j9shr.1326-1328}",
                 has_misses ? "hits" : "misses",
                 isnan(rate) ? ""
                             : "; the estimate takes each stored class for a miss, and is too high "
                               "if the cache is full or read-only");
    if (!(hits > 0 || misses > 0 || stores > 0))
        return;
    ADD_ROW(add_record(section, "classes", columns), NUMBER(hits), NUMBER(misses),
            NUMBER(was_always_on(scene, CLASS_DECLINED) ? counts[CLASS_DECLINED] : NAN),
            NUMBER(stores), NUMBER(is_exact ? rate : NAN), NUMBER(is_exact ? NAN : rate));
    if (!isnan(rate))
        add_finding(section, is_exact && rate < 50 ? NOTABLE + 5 : REMARK + 5,
                    "The cache supplied %s classes, %s%.1f%% of those looked for.",
                    spelled(section, UNIT_COUNT, hits), is_exact ? "" : "at most about ", rate);
}

static void add_methods(const double *counts, struct section *section)
{
    static const struct column columns[] = {{"hits", "AOT methods found", UNIT_COUNT},
                                            {"misses", "AOT methods missed", UNIT_COUNT},
                                            {"hit_rate", "AOT hit rate", UNIT_PERCENT},
                                            {"stored", "AOT methods stored", UNIT_COUNT},
                                            {"not_stored", "AOT stores refused", UNIT_COUNT},
                                            {0}};
    double unless_no_lookups = counts[AOT_FOUND] + counts[AOT_MISSED] > 0 ? 0 : NAN;
    double unless_no_stores = counts[AOT_STORED] + counts[AOT_NOT_STORED] > 0 ? 0 : NAN;
    if (!isnan(unless_no_lookups) || !isnan(unless_no_stores))
        ADD_ROW(add_record(section, "aot", columns), NUMBER(counts[AOT_FOUND] + unless_no_lookups),
                NUMBER(counts[AOT_MISSED] + unless_no_lookups),
                NUMBER(100 * counts[AOT_FOUND] / (counts[AOT_FOUND] + counts[AOT_MISSED])),
                NUMBER(counts[AOT_STORED] + unless_no_stores),
                NUMBER(counts[AOT_NOT_STORED] + unless_no_stores));
}

static void add_troubles(const struct cache *cache, struct section *section)
{
    static const struct column startups[] = {{"cache", "Cache", UNIT_TEXT},
                                             {"verdict", "Verdict", UNIT_TEXT},
                                             {"reason", "Reason", UNIT_TEXT},
                                             {0}};
    static const struct column notices[] = {{"tracepoint", "Tracepoint", UNIT_TEXT},
                                            {"count", "Times", UNIT_COUNT},
                                            {"message", "Message", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "startup", "Start-up", startups);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&cache->startups, i)); i++) {
        ADD_ROW(table, TEXT(group->parts[0]), TEXT(group->parts[1]),
                TEXT(group->parts[2][0] ? group->parts[2] : NULL));
        if (group->amount > 0 && i < 3)
            add_finding(section, GRAVE, "The shared cache %s failed to start: %s%s%s",
                        group->parts[0], group->parts[1], group->parts[2][0] ? "; " : "",
                        group->parts[2]);
    }
    table = add_table(section, "notices", "Events of note", notices);
    for (size_t i = 0; (group = group_at(&cache->notices, i)); i++) {
        ADD_ROW(table, TEXT(group->parts[0]), NUMBER(group->count), TEXT(group->parts[1]));
        if (group->amount != NOTICE && i < 5)
            add_finding(section, WORRYING, "The shared cache is %s: %s",
                        group->amount == FULL ? "full" : "in trouble", group->parts[1]);
    }
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    static const struct column misses[] = {
        {"class", "Class", UNIT_TEXT}, {"count", "Misses", UNIT_COUNT}, {0}};
    static const struct column locks[] = {
        {"lock", "Lock", UNIT_TEXT},    {"caller", "Caller", UNIT_TEXT},
        {"count", "Times", UNIT_COUNT}, {"total", "Total", UNIT_DURATION},
        {"max", "Max", UNIT_DURATION},  {0}};
    const struct cache *cache = state;
    add_classes(cache->counts, scene, section);
    add_methods(cache->counts, section);
    add_troubles(cache, section);
    struct table *table = add_table(section, "missed", "Classes missed", misses);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&cache->misses, i)); i++)
        ADD_ROW(table, TEXT(group->parts[0]), NUMBER(group->count));
    sort_rows(table, 1);
    table = add_table(section, "locks", "Locks", locks);
    for (size_t i = 0; (group = group_at(&cache->locks, i)); i++)
        ADD_ROW(table, TEXT(group->parts[0]), TEXT(group->parts[1]), NUMBER(group->count),
                NUMBER(group->durations.total), NUMBER(group->durations.longest));
    sort_rows(table, 3);
    if (section->has_data && row_count(table) == 0)
        add_note(section, "No lock wait was recorded. Record with: maximal=j9shr.354-363");
}

static void release(void *state)
{
    struct cache *cache = state;
    groups_free(&cache->misses);
    groups_free(&cache->locks);
    groups_free(&cache->startups);
    groups_free(&cache->notices);
    free(cache->threads.items);
}

const struct report cache_report = {
    .name = "cache",
    .title = "Shared class cache",
    .watches = watches,
    .option = "maximal={j9shr{level2},j9shr.1197,j9shr.1322,j9shr.1326-1328,j9shr.354-363}",
    .state_size = sizeof(struct cache),
    .feed = feed,
    .note_loss = note_loss,
    .finish = finish,
    .release = release,
};
