/* One life of a JVM or of another program, with all that was sent of it. */
#ifndef TDFT_ANALYSIS_LIFE_H
#define TDFT_ANALYSIS_LIFE_H

#include "model/gc_log.h"
#include "model/javacore.h"
#include "model/model.h"

#define ZONE_STEP_NS (NS_PER_SECOND * 15 * 60)
#define WIDEST_ZONE_NS (NS_PER_SECOND * 14 * 3600)

/* The nearest that a zone can be. */
int64_t nearest_zone_ns(int64_t lead_ns);

struct life {
    size_t index;
    bool is_jvm;
    uint64_t pid;                              /* 0 if unknown */
    VECTOR(const struct process *) processes;  /* none if no trace was sent; else oldest first */
    VECTOR(const struct javacore *) javacores; /* oldest first */
    VECTOR(const struct gc_log *) gc_logs;     /* oldest first; they may overlap */
    size_t incident_count;
    /* Local time less UTC, from a javacore, or from its start in both a trace and another file. */
    bool has_zone;
    int64_t zone_ns;
};

typedef VECTOR(struct life *) life_list;

struct life *add_life(life_list *lives);
void life_list_free(life_list *lives);

/* A pid of 0 fits any. */
static inline bool pids_fit(uint64_t a, uint64_t b)
{
    return a == 0 || b == 0 || a == b;
}

/* On the local clock; 0 if no javacore or log says. */
int64_t local_start_of(const struct life *life);

/* A JVM notes its start, starts its trace and opens its log at slightly different moments. */
#define START_SPREAD_NS (NS_PER_SECOND * 10)
/* With no pid to go by, JVMs that were started one after another must stay apart. */
#define NAMELESS_START_SPREAD_NS (NS_PER_MS * 250)

/*
 * The JVM that started then, or null. It learns the pid, which may be 0, and its zone.
 * Where either lacks a pid, the starts may be only `nameless_spread_ns` apart.
 */
struct life *life_that_started(const life_list *lives, uint64_t pid, int64_t local_start_ns,
                               int64_t nameless_spread_ns);

#endif
