#include "analysis/log_owners.h"

#include "base/file.h"

/* A JVM that is dumping, or idle, logs nothing for a while. */
#define QUIET_NS (NS_PER_SECOND * 3600)

/* The files of one JVM, oldest first. */
typedef VECTOR(const struct gc_log *) log_chain;

static bool goes_on_from(const log_chain *chain, const struct gc_log *log)
{
    const struct gc_log *first = chain->items[0];
    const struct gc_log *last = chain->items[chain->count - 1];
    if (!pids_fit(log->pid, last->pid) || (log->arguments_hash && last->arguments_hash &&
                                           log->arguments_hash != last->arguments_hash))
        return false;
    if (log->has_start)
        return first->has_start && first->local_first_ns == log->local_first_ns;
    bool is_later = log->local_first_ns > last->local_last_ns;
    return is_later ? log->first_id >= last->last_id
                    : log->first_id >= last->first_id && log->first_id <= last->last_id + 1;
}

/* Among JVMs with the same arguments, the one whose numbers and folder are nearest. */
static bool is_nearer(const struct model *model, const struct gc_log *log, const log_chain *chain,
                      const log_chain *best)
{
    const struct gc_log *a = chain->items[chain->count - 1];
    const struct gc_log *b = best->items[best->count - 1];
    const char *const *files = model->files.items;
    int order = COMPARE(shared_folders(files[log->file], files[a->file]),
                        shared_folders(files[log->file], files[b->file]));
    return order ? order > 0 : a->local_last_ns > b->local_last_ns;
}

/* On the local clock, from a life's start to the last that is known of it. */
static bool find_known_period(const struct life *life, struct period *period)
{
    *period = (struct period){local_start_of(life), 0};
    if (life->javacores.count > 0)
        period->to_ns = life->javacores.items[life->javacores.count - 1]->local_ns;
    for (size_t i = 0; i < life->processes.count; i++) {
        const struct segment_header *summary = &life->processes.items[i]->summary;
        int64_t end_ns = shifted_ns(summary->end_ns, life->zone_ns);
        period->from_ns = shifted_ns(summary->start_ns, life->zone_ns);
        period->to_ns = end_ns > period->to_ns ? end_ns : period->to_ns;
    }
    return period->from_ns != 0 && period->to_ns != 0;
}

/* A chain without its start fits a JVM that had started before it, and was alive about then. */
static bool may_have_written(const struct life *life, const log_chain *chain)
{
    const struct gc_log *first = chain->items[0];
    const struct gc_log *last = chain->items[chain->count - 1];
    struct period known;
    if (!life->is_jvm || !pids_fit(life->pid, first->pid) || !find_known_period(life, &known))
        return false;
    bool has_same_pid = life->pid != 0 && first->pid != 0;
    bool lacks_zone = life->processes.count > 0 && !life->has_zone;
    if (has_same_pid && lacks_zone)
        return llabs(elapsed_ns(known.to_ns, last->local_last_ns)) < 24 * QUIET_NS;
    /* Any zone will do, since the gc report finds the right one from the pauses. */
    int64_t slack_ns = lacks_zone ? WIDEST_ZONE_NS : 0;
    if (elapsed_ns(first->local_first_ns, known.from_ns) > slack_ns)
        return false;
    return has_same_pid || (elapsed_ns(known.to_ns, first->local_first_ns) <= slack_ns &&
                            elapsed_ns(last->local_last_ns, known.to_ns) < QUIET_NS + slack_ns);
}

static const char *a_file_of(const struct model *model, const struct life *life)
{
    if (life->processes.count > 0)
        return life->processes.items[0]->path;
    return model->files.items[life->javacores.items[0]->file];
}

/* Null if two fit equally well. */
static struct life *likeliest_writer(const life_list *lives, const struct model *model,
                                     const log_chain *chain)
{
    struct life *best = NULL;
    size_t best_score = 0;
    for (size_t i = 0; i < lives->count; i++) {
        struct life *life = lives->items[i];
        if (life->gc_logs.count > 0 || !may_have_written(life, chain))
            continue;
        size_t score =
            1 + shared_folders(model->files.items[chain->items[0]->file], a_file_of(model, life));
        if (score >= best_score)
            best = score > best_score ? life : NULL;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

static bool are_in_one_folder(const char *a, const char *b)
{
    size_t count = shared_folders(a, b);
    return count == shared_folders(a, a) && count == shared_folders(b, b);
}

/* A large heap takes a while to set up, so a log beside a JVM's files may start seconds later. */
static struct life *writer_by_start(const life_list *lives, const struct model *model,
                                    const struct gc_log *log, bool may_be_late)
{
    life_list candidates = {0};
    for (size_t i = 0; i < lives->count; i++) {
        struct life *life = lives->items[i];
        if (life->gc_logs.count == 0 &&
            (!may_be_late ||
             are_in_one_folder(model->files.items[log->file], a_file_of(model, life))))
            VECTOR_APPEND(candidates, life);
    }
    struct life *life = life_that_started(&candidates, log->pid, log->local_first_ns,
                                          may_be_late ? START_SPREAD_NS : NAMELESS_START_SPREAD_NS);
    free(candidates.items);
    return life;
}

/* Leaves the chain empty. */
static void hand_over(log_chain *chain, struct life *life)
{
    for (size_t i = 0; i < chain->count; i++)
        *VECTOR_PUSH(life->gc_logs) = chain->items[i];
    chain->count = 0;
}

static void place_by_exact_start(life_list *lives, const struct model *model, log_chain *chain)
{
    const struct gc_log *first = chain->items[0];
    struct life *life = first->has_start ? writer_by_start(lives, model, first, false) : NULL;
    if (life)
        hand_over(chain, life);
}

static void place_by_best_fit(life_list *lives, const struct model *model, log_chain *chain)
{
    const struct gc_log *first = chain->items[0];
    struct life *life = first->has_start ? writer_by_start(lives, model, first, true)
                                         : likeliest_writer(lives, model, chain);
    if (!life) {
        life = add_life(lives);
        life->is_jvm = true;
        life->pid = first->pid;
    }
    hand_over(chain, life);
}

static int by_first_entry(const void *left, const void *right)
{
    const struct gc_log *a = *(const struct gc_log *const *)left;
    const struct gc_log *b = *(const struct gc_log *const *)right;
    int order = COMPARE(a->local_first_ns, b->local_first_ns);
    return order ? order : COMPARE(a->file, b->file);
}

void place_gc_logs(life_list *lives, const struct model *model)
{
    log_chain logs = {0};
    VECTOR(log_chain) chains = {0};
    for (size_t i = 0; i < model->gc_logs.count; i++)
        VECTOR_APPEND(logs, model->gc_logs.items[i]);
    VECTOR_SORT(logs, by_first_entry);
    for (size_t i = 0; i < logs.count; i++) {
        log_chain *best = NULL;
        for (size_t j = 0; j < chains.count; j++) {
            log_chain *chain = &chains.items[j];
            if (goes_on_from(chain, logs.items[i]) &&
                (!best || is_nearer(model, logs.items[i], chain, best)))
                best = chain;
        }
        best = best ? best : VECTOR_PUSH(chains);
        *VECTOR_PUSH(*best) = logs.items[i];
    }
    for (size_t i = 0; i < chains.count; i++)
        place_by_exact_start(lives, model, &chains.items[i]);
    for (size_t i = 0; i < chains.count; i++) {
        if (chains.items[i].count > 0)
            place_by_best_fit(lives, model, &chains.items[i]);
        free(chains.items[i].items);
    }
    free(chains.items);
    free(logs.items);
}
