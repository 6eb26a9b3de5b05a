/* Whether the shared class cache is being used, and if not, why. */
#include "reports/cache/locks.h"
#include "reports/cache/lookups.h"
#include "reports/cache/startup.h"

/* The roles of each part of the report, one after the other. */
enum role {
    LOCK = LOOKUP_ROLE_COUNT,
    STARTUP = LOCK + LOCK_ROLE_COUNT,
    PATH_CHANGED = STARTUP + STARTUP_ROLE_COUNT,
    PATH_NOT_STORED,
    NOTICE,
    TROUBLE,
    FULL_FOR_CLASSES,
    FULL_FOR_METHODS,
    FULL_FOR_JIT_DATA,
    FULL_TO_SOFT_LIMIT,
    ROLE_COUNT
};

static const struct watch watches[] = {
    {"j9shr", 1326, CLASS_FOUND, ""},
    {"j9shr", 1327, CLASS_MISSED, "s"},
    {"j9shr", 1328, CLASS_DECLINED, ""},
    {"j9shr", 1197, CLASS_DECLINED, ""},
    {"j9shr", 1297, CLASS_SUPPLIED, "s"},
    {"j9shr", 1289, CLASS_NOT_SUPPLIED, "s"},
    {"j9shr", 1291, CLASS_NOT_SUPPLIED, "s"},
    {"j9shr", 1292, CLASS_NOT_SUPPLIED, "s"},
    {"j9shr", 1294, CLASS_NOT_SUPPLIED, "s"},
    {"j9shr", 1295, CLASS_IN_DOUBT, "s"},
    {"j9shr", 1290, CLASS_TIME_IN_DOUBT, "..s"},
    {"j9shr", 1514, CLASS_STORED, ""},
    {"j9shr", 1333, CLASS_STORED, ""},
    {"j9shr", 2330, CLASS_REFUSED, ""},
    {"j9shr", 1566, CLASS_REFUSED, ""},
    {"j9shr", 1424, CLASS_REFUSED, ""},
    {"j9shr", 69, ITEM_STALE, ""},
    {"j9shr", 662, AOT_FOUND, "n"},
    {"j9shr", 661, AOT_DECLINED, ""},
    {"j9shr", 659, AOT_STORED, "n"},
    {"j9shr", 354, LOCK + WRITE_WAIT, "..s"},
    {"j9shr", 355, LOCK + WRITE_LOCKED, "...n"},
    {"j9shr", 356, LOCK + WRITE_UNLOCKED, ""},
    {"j9shr", 358, LOCK + READ_WAIT, ".s"},
    {"j9shr", 361, LOCK + READ_LOCKED, ""},
    {"j9shr", 362, LOCK + READ_UNLOCKED, ""},
    {"j9shr", 744, LOCK + FILE_WAIT, ""},
    {"j9shr", 749, LOCK + FILE_LOCKED, ""},
    {"j9shr", 1309, LOCK + OTHER_JVM_WAIT, ".....n"},
    {"j9shr", 10, STARTUP + STARTING, "s"},
    {"j9shr", 11, STARTUP + STARTED, ""},
    {"j9shr", 12, STARTUP + START_FAILED, ""},
    {"j9shr", 15, STARTUP + START_FAILED, ""},
    {"j9shr", 16, STARTUP + START_FAILED, ""},
    {"j9shr", 17, STARTUP + START_FAILED, ""},
    {"j9shr", 18, STARTUP + START_FAILED, ""},
    {"j9shr", 2304, STARTUP + START_FAILED, ""},
    {"j9shr", 2305, STARTUP + START_FAILED, ""},
    {"j9shr", 2306, STARTUP + START_FAILED, ""},
    {"j9shr", 2307, STARTUP + START_FAILED, ""},
    {"j9shr", 2308, STARTUP + START_FAILED, ""},
    {"j9shr", 2309, STARTUP + START_FAILED, ""},
    {"j9shr", 2272, STARTUP + GOING_ON_WITHOUT, ""},
    {"j9shr", 1761, STARTUP + LAYER_STARTING, ".s"},
    {"j9shr", 1034, STARTUP + LAYER_STARTING, ".s"},
    {"j9shr", 1039, STARTUP + LAYER_RESULT, "n"},
    {"j9shr", 1036, STARTUP + LAYER_FAILED, ""},
    {"j9shr", 1037, STARTUP + LAYER_FAILED, ""},
    {"j9shr", 1203, STARTUP + LAYER_FAILED, ""},
    {"j9shr", 1212, STARTUP + LAYER_FAILED, ""},
    {"j9shr", 1276, STARTUP + LAYER_FAILED, ""},
    {"j9shr", 1675, STARTUP + LAYER_FAILED, ""},
    {"j9shr", 2169, STARTUP + LAYER_FAILED, ""},
    {"j9shr", 2170, STARTUP + LAYER_FAILED, ""},
    {"j9shr", 1672, STARTUP + MAKING_DIRECTORY, "s"},
    {"j9shr", 1676, STARTUP + DIRECTORY_NOT_MADE, ""},
    {"j9shr", 1691, STARTUP + FILE_ERROR, "..ns"},
    {"j9shr", 63, PATH_CHANGED, "s"},
    {"j9shr", 1453, PATH_NOT_STORED, ""},
    {"j9shr", 2269, CACHE_IS_NEW, ""},
    {"j9shr", 1094, NOTICE, ""},
    {"j9shr", 1565, NOTICE, ""},
    {"j9shr", 1093, TROUBLE, ""},
    {"j9shr", 1697, TROUBLE, ""},
    {"j9shr", 2045, FULL_FOR_CLASSES, ""},
    {"j9shr", 2046, FULL_FOR_METHODS, ""},
    {"j9shr", 2047, FULL_FOR_JIT_DATA, ""},
    {"j9shr", 2198, FULL_TO_SOFT_LIMIT, ""},
    {"j9shr", 2201, FULL_TO_SOFT_LIMIT, ""},
    {0},
};

struct cache {
    struct lookups lookups;
    struct cache_locks locks;
    struct cache_startups startups;
    struct groups changed_paths;
    struct groups notices; /* tracepoint, message; the amount is the role */
    double counts[ROLE_COUNT];
};

static void add_notice(struct cache *cache, const struct event *event, int role)
{
    /* That message names a class, and would make a row for each. */
    struct short_text message =
        role == PATH_NOT_STORED ? shortened(slice_of("A class's class path could not be stored"))
                                : short_message_of(event);
    group_add(&cache->notices, event->tracepoint->label, message.text, NULL, 0)->amount = role;
}

static void feed(void *state, const struct event *event, int role,
                 const struct arguments *arguments)
{
    const struct value *values = arguments->values;
    struct cache *cache = state;
    cache->counts[role]++;
    if (role < LOCK)
        lookups_feed(&cache->lookups, event, (enum lookup_role)role, values);
    else if (role < STARTUP)
        locks_feed(&cache->locks, event, (enum lock_role)(role - LOCK), values);
    else if (role < PATH_CHANGED)
        startups_feed(&cache->startups, event, (enum startup_role)(role - STARTUP), values);
    else if (role == PATH_CHANGED)
        group_add(&cache->changed_paths, shortened(values[0].text).text, NULL, NULL, 0);
    else
        add_notice(cache, event, role);
    if (role == CACHE_IS_NEW || role == STARTUP + GOING_ON_WITHOUT)
        add_notice(cache, event, role == CACHE_IS_NEW ? NOTICE : TROUBLE);
}

static void note_loss(void *state, const struct event *loss)
{
    struct cache *cache = state;
    lookups_note_loss(&cache->lookups, loss);
    locks_note_loss(&cache->locks, loss);
    startups_note_loss(&cache->startups, loss);
}

/* A loader keeps a class that it has found, so only a new loader or a missing class asks again. */
static bool add_class_missed_again(const struct cache *cache, const struct scene *scene,
                                   struct section *section)
{
    const struct group *class = class_missed_again(&cache->lookups, count_jvms(&scene->incidents));
    if (class)
        add_finding(section, WORRYING + 1,
                    "The class %s was missed %s times. A loader loads a class only once, so this "
                    "points to class loaders being made again and again, unless the class does not "
                    "exist; a larger cache would mend neither.",
                    class->parts[0], spelled(section, UNIT_COUNT, class->amount));
    return class;
}

/* The events that say "full" fire once, so a Snap more often has only the refusals after them. */
static void add_fullness(const struct cache *cache, bool has_other_reason, struct section *section)
{
    const double *counts = cache->counts;
    double refused = counts[CLASS_REFUSED];
    const char *lacking = NULL;
    if (refused > 0 || counts[FULL_FOR_CLASSES] > 0)
        lacking = "for classes";
    else if (counts[FULL_TO_SOFT_LIMIT] > 0)
        lacking = "below its soft limit";
    else if (counts[FULL_FOR_METHODS] > 0 || cache->lookups.methods_without_room > 0)
        lacking = "for compiled methods";
    else if (counts[FULL_FOR_JIT_DATA] > 0)
        lacking = "for the JIT's data";

    char buffer[100 + SINK_RESERVE_LIMIT];
    struct sink refusals = sink_over(buffer, sizeof buffer);
    if (refused > 0)
        sink_printf(&refusals, ", and the trace shows %s refused store%s",
                    spelled(section, UNIT_COUNT, refused), refused == 1 ? "" : "s");
    if (lacking && has_other_reason)
        add_finding(section, NOTABLE, "The shared cache is full: it has no room %s%s.", lacking,
                    sink_string(&refusals));
    else if (lacking)
        add_finding(section, WORRYING,
                    "The shared cache is full: it has no room %s%s. 'java "
                    "-Xshareclasses:name=NAME,printStats' shows its limits; -Xscmx sets the size "
                    "of a new one.",
                    lacking, sink_string(&refusals));
    else if (counts[PATH_NOT_STORED] > 0)
        add_finding(section, NOTABLE,
                    "The shared cache could not store a class's class path, %s time%s. It may be "
                    "full; 'java -Xshareclasses:name=NAME,printStats' tells.",
                    spelled(section, UNIT_COUNT, counts[PATH_NOT_STORED]),
                    counts[PATH_NOT_STORED] == 1 ? "" : "s");
}

static void add_stale_paths(const struct cache *cache, struct section *section)
{
    static const struct column columns[] = {
        {"path", "Path", UNIT_TEXT}, {"count", "Times", UNIT_COUNT}, {0}};
    struct table *table = add_table(section, "changed", "Class path entries that changed", columns);
    const struct group *group;
    for (size_t i = 0; (group = group_at(&cache->changed_paths, i)); i++)
        ADD_ROW(table, TEXT(group->parts[0]), NUMBER(group->count));
    sort_rows(table, 1);
    double stale = cache->counts[ITEM_STALE];
    const char *entries = spelled(section, UNIT_COUNT, stale);
    if (row_count(table) > 0 && stale > 0)
        add_finding(section, NOTABLE + 10,
                    "%s%s had changed, and the shared cache marked %s entr%s stale.",
                    row_at(table, 0)[0].text, row_count(table) > 1 ? " and more" : "", entries,
                    stale == 1 ? "y" : "ies");
    else if (row_count(table) > 0)
        add_finding(section, NOTABLE, "%s%s had changed since the shared cache last saw it.",
                    row_at(table, 0)[0].text, row_count(table) > 1 ? ", among others," : "");
    else if (stale > 0)
        add_finding(section, NOTABLE, "The shared cache marked %s entr%s stale.", entries,
                    stale == 1 ? "y" : "ies");
}

static void add_notices(const struct cache *cache, struct section *section)
{
    static const struct column columns[] = {{"tracepoint", "Tracepoint", UNIT_TEXT},
                                            {"count", "Times", UNIT_COUNT},
                                            {"message", "Message", UNIT_TEXT},
                                            {0}};
    const size_t finding_limit = 3;
    struct table *table = add_table(section, "notices", "Events of note", columns);
    const struct group *group;
    for (size_t i = 0, findings = 0; (group = group_at(&cache->notices, i)); i++) {
        ADD_ROW(table, TEXT(group->parts[0]), NUMBER(group->count), TEXT(group->parts[1]));
        if (group->amount == TROUBLE && findings++ < finding_limit)
            add_finding(section, WORRYING, "The shared cache is in trouble: %s", group->parts[1]);
    }
}

static void finish(void *state, const struct scene *scene, struct section *section)
{
    struct cache *cache = state;
    lookups_ask_coverage(&cache->lookups, watches, &scene->coverage);
    add_lookup_totals(&cache->lookups, section);
    add_startups(&cache->startups, section);
    add_fullness(cache, add_class_missed_again(cache, scene, section), section);
    add_stale_paths(cache, section);
    add_notices(cache, section);
    add_missed_classes(&cache->lookups, section);
    add_locks(&cache->locks, section);
}

static void release(void *state)
{
    struct cache *cache = state;
    lookups_free(&cache->lookups);
    locks_free(&cache->locks);
    startups_free(&cache->startups);
    groups_free(&cache->changed_paths);
    groups_free(&cache->notices);
}

const struct report cache_report = {
    .name = "cache",
    .title = "Shared class cache",
    .watches = watches,
    .option = "maximal={j9shr{level3},j9shr.354-363},output=FILE",
    .state_size = sizeof(struct cache),
    .feed = feed,
    .note_loss = note_loss,
    .finish = finish,
    .release = release,
};
