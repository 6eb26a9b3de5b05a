#include "reports/waits/java_owners.h"

#define NOBODY SIZE_MAX

/* A thread, or an owner that the javacore does not list. */
struct node {
    size_t awaited; /* the owner of the lock that it wants */
    size_t head;    /* of its chain, once that is known */
    bool is_on_path;
    struct owner owner;
};

struct absent_owner {
    size_t node;
    UT_hash_handle hh;
};

struct graph {
    const struct java_dump *dump;
    VECTOR(struct node) nodes;   /* the first are the javacore's threads */
    struct absent_owner *absent; /* a hash table */
    struct arena arena;
};

/* One that has ended has no id, so its lock stands for it. */
static size_t find_absent_owner(struct graph *graph, const struct java_thread *waiter)
{
    struct slice key = {(const char *)&waiter->wait.owner_id, sizeof waiter->wait.owner_id};
    if (waiter->wait.owner_id == 0)
        key = slice_of(waiter->wait.object);
    struct absent_owner *absent;
    HASH_FIND(hh, graph->absent, key.data, key.size, absent);
    if (!absent) {
        absent = arena_allocate(&graph->arena, sizeof *absent);
        absent->node = graph->nodes.count;
        HASH_ADD_KEYPTR(hh, graph->absent, key.data, key.size, absent);
        *VECTOR_PUSH(graph->nodes) = (struct node){.awaited = NOBODY, .head = NOBODY};
    }
    return absent->node;
}

/* A thread in Object.wait wants a notification, and not the monitor, whoever has that now. */
static size_t find_awaited(struct graph *graph, const struct java_thread *waiter)
{
    bool has_owner = waiter->wait.owner_id != 0 || waiter->wait.owner_has_ended;
    if (!has_owner || waiter->wait.kind == JAVA_WAIT_WAITING)
        return NOBODY;
    const struct java_thread *owner = javacore_thread(graph->dump->javacore, waiter->wait.owner_id);
    if (owner == waiter)
        return NOBODY; /* it has just been given the lock */
    return owner ? owner->index : find_absent_owner(graph, waiter);
}

static int64_t motionless_ns(const struct sighting *sighting)
{
    return is_motionless(sighting->stay) ? sighting->stay->length_ns : 0;
}

static void link_waiters(struct graph *graph)
{
    size_t count = graph->dump->javacore->threads.count;
    const struct sighting *sightings = graph->dump->sightings;
    for (size_t i = 0; i < count; i++)
        *VECTOR_PUSH(graph->nodes) = (struct node){.head = NOBODY, .owner.sighting = &sightings[i]};
    for (size_t i = 0; i < count; i++) {
        bool awaits_turn = is_blocked(sightings[i].activity) && is_idle(sightings[i].purpose);
        size_t awaited = awaits_turn ? NOBODY : find_awaited(graph, sightings[i].thread);
        graph->nodes.items[i].awaited = awaited;
        if (awaited == NOBODY)
            continue;
        struct owner *owner = &graph->nodes.items[awaited].owner;
        owner->blocked_directly++;
        if (!owner->waiter || motionless_ns(&sightings[i]) > motionless_ns(owner->waiter))
            owner->waiter = &sightings[i];
    }
}

/* The member that the most threads wait for, and of equals the first in the file. */
static size_t head_of_cycle(struct node *nodes, size_t member)
{
    size_t head = member;
    for (size_t i = nodes[member].awaited; i != member; i = nodes[i].awaited) {
        int order = COMPARE(nodes[i].owner.blocked_directly, nodes[head].owner.blocked_directly);
        if (order > 0 || (order == 0 && i < head))
            head = i;
    }
    nodes[head].owner.is_in_cycle = true;
    return head;
}

/* Each node is passed twice at most, however long the chains are. */
static void find_head(struct node *nodes, size_t start)
{
    size_t end = start;
    while (nodes[end].head == NOBODY && nodes[end].awaited != NOBODY && !nodes[end].is_on_path) {
        nodes[end].is_on_path = true;
        end = nodes[end].awaited;
    }
    size_t head = nodes[end].head;
    if (head == NOBODY)
        head = nodes[end].is_on_path ? head_of_cycle(nodes, end) : end;
    for (size_t i = start; i != NOBODY && nodes[i].head == NOBODY; i = nodes[i].awaited)
        nodes[i].head = head;
}

int by_threads_blocked(const void *left, const void *right)
{
    const struct owner *a = left;
    const struct owner *b = right;
    int order = COMPARE(b->blocked, a->blocked);
    order = order ? order : COMPARE(b->motionless, a->motionless);
    order = order ? order : COMPARE(a->waiter->dump->time_ns, b->waiter->dump->time_ns);
    order = order ? order : strcmp(a->waiter->dump->file, b->waiter->dump->file);
    return order ? order : COMPARE(a->waiter->thread->line, b->waiter->thread->line);
}

owner_list find_owners(const struct java_dump *dump)
{
    struct graph graph = {.dump = dump};
    link_waiters(&graph);
    struct node *nodes = graph.nodes.items;
    for (size_t i = 0; i < dump->javacore->threads.count; i++) {
        find_head(nodes, i);
        if (nodes[i].head == i)
            continue;
        nodes[nodes[i].head].owner.blocked++;
        nodes[nodes[i].head].owner.motionless += is_motionless(dump->sightings[i].stay);
    }
    owner_list owners = {0};
    for (size_t i = 0; i < graph.nodes.count; i++) {
        if (nodes[i].owner.blocked > 0)
            VECTOR_APPEND(owners, nodes[i].owner);
    }
    VECTOR_SORT(owners, by_threads_blocked);
    HASH_CLEAR(hh, graph.absent);
    arena_free(&graph.arena);
    free(nodes);
    return owners;
}

const char *owner_name(const struct owner *owner)
{
    return owner->sighting ? owner->sighting->thread->name : owner->waiter->thread->wait.owner_name;
}
