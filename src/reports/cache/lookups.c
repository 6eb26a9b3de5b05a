#include "reports/cache/lookups.h"

/* Storing a method gives an address, or one of a few small codes. */
enum {
    METHOD_HAS_NO_ROOM = 2,
    HIGHEST_STORE_CODE = 7
};

static void count_miss(struct lookups *lookups, struct group *class, double change)
{
    class->amount += change;
    lookups->seen_misses += change;
}

/* The cache retries a lookup that met a stale class path, and may then find the class. */
static void follow_default_events(struct lookups *lookups, const struct event *event,
                                  enum lookup_role role, struct slice class_name)
{
    struct group **in_doubt = VECTOR_AT(lookups->in_doubt, event_thread(event)->index);
    struct short_text name = shortened(class_name);
    if (*in_doubt && strcmp((*in_doubt)->parts[0], name.text) == 0)
        count_miss(lookups, *in_doubt, -1);
    *in_doubt = NULL;
    if (role == CLASS_SUPPLIED)
        return;
    struct group *class = group_add(&lookups->misses_by_default, name.text, NULL, NULL, 0);
    count_miss(lookups, class, 1);
    if (role != CLASS_NOT_SUPPLIED)
        *in_doubt = class;
}

void lookups_feed(struct lookups *lookups, const struct event *event, enum lookup_role role,
                  const struct value *values)
{
    switch (role) {
    case CLASS_MISSED:
        group_add(&lookups->misses, shortened(values[0].text).text, NULL, NULL, 1);
        break;
    case CLASS_SUPPLIED:
    case CLASS_NOT_SUPPLIED:
    case CLASS_IN_DOUBT:
        follow_default_events(lookups, event, role, values[0].text);
        break;
    case CLASS_TIME_IN_DOUBT:
        follow_default_events(lookups, event, role, values[2].text);
        break;
    case AOT_FOUND:
        role = values[0].bits == 0 ? AOT_MISSED : AOT_FOUND;
        break;
    case AOT_STORED:
        lookups->methods_without_room += values[0].bits == METHOD_HAS_NO_ROOM;
        role = values[0].bits <= HIGHEST_STORE_CODE ? AOT_NOT_STORED : AOT_STORED;
        break;
    default:
        break;
    }
    lookups->counts[role]++;
}

void lookups_note_loss(struct lookups *lookups, const struct event *loss)
{
    *VECTOR_AT(lookups->in_doubt, event_thread(loss)->index) = NULL;
}

void lookups_ask_coverage(struct lookups *lookups, const struct watch *watches,
                          const struct coverage *coverage)
{
    /* Only old JVMs emit this one, so its being on proves nothing. */
    const uint16_t old_store = 1333;
    for (const struct watch *watch = watches; watch->component; watch++) {
        if (watch->role >= LOOKUP_ROLE_COUNT || watch->id == old_store)
            continue;
        unsigned doubts = coverage_of_tracepoint(coverage, watch->component, watch->id);
        lookups->doubts[watch->role] |= *watch->expects ? doubts : doubts & DOUBTS_OF_COUNT;
    }
    lookups->is_partial = coverage_of_trace(coverage) != 0;
}

/* A default Snap's counts start where its history does, so start-up is only one more thing lost. */
static bool was_traced(const struct lookups *lookups, enum lookup_role role)
{
    return !(lookups->doubts[role] & (DOUBTS_NEVER_ON | DOUBT_SWITCHED | DOUBT_NO_ARGUMENTS));
}

/* Any number is a lower bound, but 0 would read as "never", which needs the whole history. */
static double count_of(const struct lookups *lookups, enum lookup_role role)
{
    double count = lookups->counts[role];
    return count > 0 || lookups->doubts[role] == 0 ? count : NAN;
}

struct class_figures {
    double hits;
    double misses;
    double fewest_misses; /* where `misses` is not known */
    double rate;
    double highest_rate; /* where `rate` is not known, and the history is whole */
    bool has_both_sides;
};

static struct class_figures figure_classes(const struct lookups *lookups)
{
    const double *counts = lookups->counts;
    struct class_figures figures = {NAN, NAN, NAN, NAN, NAN, false};
    /* A class is stored after it was missed. */
    double seen_misses = fmax(lookups->seen_misses, counts[CLASS_STORED]);
    if (was_traced(lookups, CLASS_MISSED))
        figures.misses = counts[CLASS_MISSED];
    else if (seen_misses > 0)
        figures.fewest_misses = seen_misses;

    enum lookup_role hit = was_traced(lookups, CLASS_FOUND) ? CLASS_FOUND : CLASS_SUPPLIED;
    /* Beside misses, no hits is a result even in a part of the history. */
    bool has_misses = figures.misses > 0 || figures.fewest_misses > 0;
    if (was_traced(lookups, hit))
        figures.hits = has_misses ? counts[hit] : count_of(lookups, hit);

    figures.has_both_sides = hit == CLASS_FOUND && !isnan(figures.misses);
    if (figures.has_both_sides)
        figures.rate = 100 * figures.hits / (figures.hits + figures.misses);
    else if (has_misses && lookups->doubts[hit] == 0)
        figures.highest_rate =
            100 * figures.hits / (figures.hits + fmax(figures.misses, figures.fewest_misses));
    return figures;
}

static void add_class_finding(const struct lookups *lookups, const struct class_figures *figures,
                              struct section *section)
{
    const char *hits = spelled(section, UNIT_COUNT, figures->hits);
    const char *plural = figures->hits == 1 ? "" : "es";
    double misses = fmax(figures->misses, figures->fewest_misses);
    double rate = fmax(figures->rate, figures->highest_rate);
    bool is_new = lookups->counts[CACHE_IS_NEW] > 0;
    if (!isnan(rate))
        add_finding(section, rate < 50 && !is_new ? NOTABLE + 5 : REMARK + 5,
                    "The cache%s supplied %s class%s, %s%.1f%% of those looked for%s.",
                    is_new ? " was new, and" : "", hits, plural,
                    isnan(figures->rate) ? "at most " : "", rate,
                    lookups->is_partial ? " in what the trace kept" : "");
    else if (!isnan(figures->hits) && misses > 0)
        add_finding(section, REMARK + 5,
                    "In what the trace kept, the cache supplied %s class%s and missed at least %s.",
                    hits, plural, spelled(section, UNIT_COUNT, misses));
}

static void add_classes(const struct lookups *lookups, struct section *section)
{
    static const struct column columns[] = {
        {"hits", "Classes found", UNIT_COUNT},
        {"misses", "Classes missed", UNIT_COUNT},
        {"misses_at_least", "Classes missed, at least", UNIT_COUNT},
        {"declined", "Lookups declined", UNIT_COUNT},
        {"stored", "Classes stored", UNIT_COUNT},
        {"not_stored", "Stores refused", UNIT_COUNT},
        {"stale", "Entries marked stale", UNIT_COUNT},
        {"hit_rate", "Class hit rate", UNIT_PERCENT},
        {"estimated_hit_rate", "Hit rate, at most", UNIT_PERCENT},
        {0}};
    struct class_figures figures = figure_classes(lookups);
    if (section->has_data && !figures.has_both_sides)
        add_note(section,
                 "Class %s were not all recorded, so the hit rate is unknown. Record with: "
                 "maximal={j9shr.1197,j9shr.1322,j9shr.1326-1328}",
                 isnan(figures.misses) ? "misses" : "hits");
    double refused = count_of(lookups, CLASS_REFUSED);
    if (refused > 0 && !was_traced(lookups, CLASS_REFUSED))
        add_note(section, "More stores may have been refused. Record with: "
                          "maximal={j9shr.1424,j9shr.1566,j9shr.2330}");
    double stored = count_of(lookups, CLASS_STORED);
    if (lookups->doubts[CLASS_STORED] & DOUBT_SWITCHED)
        stored = NAN;
    double stale = count_of(lookups, ITEM_STALE);
    if (!(figures.hits > 0 || figures.misses > 0 || figures.fewest_misses > 0 || stored > 0 ||
          refused > 0 || stale > 0))
        return;
    ADD_ROW(add_record(section, "classes", columns), NUMBER(figures.hits), NUMBER(figures.misses),
            NUMBER(figures.fewest_misses),
            NUMBER(was_traced(lookups, CLASS_DECLINED) ? count_of(lookups, CLASS_DECLINED) : NAN),
            NUMBER(stored), NUMBER(refused), NUMBER(stale), NUMBER(figures.rate),
            NUMBER(figures.highest_rate));
    add_class_finding(lookups, &figures, section);
}

/* One tracepoint gives both outcomes, so either shows that the other would have been recorded. */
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

void add_lookup_totals(const struct lookups *lookups, struct section *section)
{
    add_classes(lookups, section);
    add_methods(lookups->counts, section);
}

static const struct groups *known_misses(const struct lookups *lookups)
{
    return lookups->counts[CLASS_MISSED] > 0 ? &lookups->misses : &lookups->misses_by_default;
}

const struct group *class_missed_again(const struct lookups *lookups, size_t jvm_count)
{
    /* One load looks a class up once for each loader on its way. */
    const double many = 30;
    const struct group *most = NULL;
    const struct group *class;
    double all = 0;
    for (size_t i = 0; (class = group_at(known_misses(lookups), i)); i++) {
        all += class->amount;
        most = !most || class->amount > most->amount ? class : most;
    }
    bool stands_out =
        most && most->amount >= many * fmax((double)jvm_count, 1) && most->amount > all / 2;
    return stands_out ? most : NULL;
}

void add_missed_classes(const struct lookups *lookups, struct section *section)
{
    static const struct column columns[] = {
        {"class", "Class", UNIT_TEXT}, {"count", "Misses", UNIT_COUNT}, {0}};
    bool has_all = lookups->counts[CLASS_MISSED] > 0;
    const struct groups *misses = known_misses(lookups);
    struct table *table = add_table(
        section, "missed", has_all ? "Classes missed" : "Some of the classes missed", columns);
    const struct group *group;
    for (size_t i = 0; (group = group_at(misses, i)); i++) {
        if (group->amount > 0)
            ADD_ROW(table, TEXT(group->parts[0]), NUMBER(group->amount));
    }
    sort_rows(table, 1);
}

void lookups_free(struct lookups *lookups)
{
    groups_free(&lookups->misses);
    groups_free(&lookups->misses_by_default);
    free(lookups->in_doubt.items);
}
