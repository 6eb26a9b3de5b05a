#include "analysis/deadlocks.h"

#include <stdlib.h>

struct visit {
    size_t search;              /* the last that came here, counting from 1 */
    const struct obstacle *way; /* by which it came */
    bool is_member;
};

struct search {
    const struct wait_graph *graph;
    bool allows_doubt;
    size_t number;
    struct visit *visits; /* by thread */
    size_t *queue;
};

static bool counts(const struct search *search, const struct obstacle *obstacle)
{
    return obstacle->doubt == NO_WAIT_DOUBT ||
           (search->allows_doubt && obstacle->doubt != WAIT_WILL_PASS);
}

static bool has_lost_owner(const struct obstacle *obstacle)
{
    return !obstacle->thread || obstacle->thread->has_ended;
}

static bool returns_to(const struct search *search, const struct obstacle *obstacle, size_t start)
{
    (void)search;
    return obstacle->thread && obstacle->thread->index == start;
}

static bool leads_to_member(const struct search *search, const struct obstacle *obstacle,
                            size_t start)
{
    (void)start;
    return obstacle->thread && search->visits[obstacle->thread->index].is_member;
}

typedef bool goal(const struct search *search, const struct obstacle *obstacle, size_t start);

/* Breadth first. Gives the last step of the shortest way to the goal, or null. */
static const struct obstacle *follow(struct search *search, size_t start, goal *is_goal)
{
    size_t queued = 0;
    search->queue[queued++] = start;
    search->visits[start].search = ++search->number;
    search->visits[start].way = NULL;
    for (size_t next = 0; next < queued; next++) {
        const obstacle_list *list = &search->graph->obstacles[search->queue[next]];
        for (size_t i = 0; i < list->count; i++) {
            const struct obstacle *obstacle = &list->items[i];
            if (!counts(search, obstacle) || has_lost_owner(obstacle))
                continue;
            if (is_goal(search, obstacle, start))
                return obstacle;
            struct visit *visit = &search->visits[obstacle->thread->index];
            if (visit->search != search->number) {
                *visit = (struct visit){search->number, obstacle, visit->is_member};
                search->queue[queued++] = obstacle->thread->index;
            }
        }
    }
    return NULL;
}

static void add_member(struct search *search, struct deadlock *deadlock,
                       const struct obstacle *obstacle)
{
    struct visit *visit = &search->visits[obstacle->waiter->index];
    if (!visit->is_member)
        *VECTOR_PUSH(deadlock->members) = *obstacle;
    visit->is_member = true;
}

static void add_cycle(struct search *search, struct deadlock *deadlock, const struct obstacle *last)
{
    size_t length = 0;
    for (const struct obstacle *at = last; at; at = search->visits[at->waiter->index].way)
        length++;
    obstacle_list cycle = {0};
    VECTOR_EXTEND(cycle, length);
    for (const struct obstacle *at = last; at; at = search->visits[at->waiter->index].way)
        cycle.items[--length] = *at;
    for (size_t i = 0; i < cycle.count; i++)
        add_member(search, deadlock, &cycle.items[i]);
    if (deadlock->steps.count == 0)
        deadlock->steps = cycle;
    else
        free(cycle.items);
}

static void add_orphans(struct search *search, struct deadlock *deadlock, bool wait_for_conditions)
{
    for (size_t i = 0; i < search->graph->states.threads.count; i++) {
        const obstacle_list *list = &search->graph->obstacles[i];
        for (size_t j = 0; j < list->count; j++) {
            const struct obstacle *obstacle = &list->items[j];
            if (!counts(search, obstacle) || !has_lost_owner(obstacle) ||
                (obstacle->waiter->wait.kind == WAIT_CONDITION) != wait_for_conditions)
                continue;
            add_member(search, deadlock, obstacle);
            if (deadlock->steps.count == 0)
                *VECTOR_PUSH(deadlock->steps) = *obstacle;
        }
    }
}

static void search_all(struct search *search, struct deadlock *deadlock)
{
    size_t count = search->graph->states.threads.count;
    for (size_t i = 0; i < count; i++) {
        const struct obstacle *last =
            search->visits[i].is_member ? NULL : follow(search, i, returns_to);
        if (last)
            add_cycle(search, deadlock, last);
    }
    add_orphans(search, deadlock, false);
    add_orphans(search, deadlock, true);
    for (size_t i = 0; deadlock->members.count > 0 && i < count; i++)
        deadlock->threads_behind +=
            !search->visits[i].is_member && follow(search, i, leads_to_member);
}

bool find_deadlock(const struct wait_graph *graph, struct deadlock *deadlock)
{
    size_t count = graph->states.threads.count;
    struct search search = {.graph = graph,
                            .visits = allocate(count + 1, sizeof *search.visits),
                            .queue = allocate(count + 1, sizeof *search.queue)};
    *deadlock = (struct deadlock){0};
    search_all(&search, deadlock);
    search.allows_doubt = true;
    if (deadlock->steps.count == 0)
        search_all(&search, deadlock);
    for (size_t i = 0; !deadlock->doubt && i < deadlock->steps.count; i++)
        deadlock->doubt = deadlock->steps.items[i].doubt;
    free(search.visits);
    free(search.queue);
    return deadlock->steps.count > 0;
}

void deadlock_free(struct deadlock *deadlock)
{
    free(deadlock->steps.items);
    free(deadlock->members.items);
}
