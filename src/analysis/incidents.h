/* Which files tell of the same thing. An incident is a process, or one dump of it. */
#ifndef TDFT_ANALYSIS_INCIDENTS_H
#define TDFT_ANALYSIS_INCIDENTS_H

#include "model/gc_log.h"
#include "model/javacore.h"
#include "reader/trace.h"

/* One life of a JVM or of another program, with all that was sent of it. */
struct life {
    size_t index;
    uint64_t pid;                              /* 0 if unknown */
    VECTOR(const struct process *) processes;  /* none if no trace was sent */
    VECTOR(const struct javacore *) javacores; /* oldest first */
    VECTOR(const struct gc_log *) gc_logs;     /* oldest first; they may overlap */
    size_t incident_count;
};

struct incident {
    size_t index; /* in order of time */
    const struct life *life;
    const char *file; /* its trace, or else its javacore, or else its log */
    bool has_time;
    int64_t time_ns;                 /* of the dump, or else of the end */
    const struct process *process;   /* null if it has no trace */
    const struct javacore *javacore; /* null if it has none */
    bool is_snap;                    /* its trace is one dump, and no stream */
};

struct incidents {
    VECTOR(struct life *) lives;
    VECTOR(struct incident *) all;
    VECTOR(struct incident *) by_file;    /* for OpenJ9's traces, of which a process has several */
    VECTOR(struct incident *) by_process; /* for all others */
    VECTOR(struct life *) life_by_process;
    struct arena arena;
};

void find_incidents(struct incidents *incidents, struct trace *trace);
void incidents_free(struct incidents *incidents);

static inline const struct incident *incident_of(const struct incidents *incidents,
                                                 const struct event *event)
{
    const struct incident *incident = incidents->by_process.items[event_process(event)->index];
    return incident ? incident : incidents->by_file.items[event->file];
}

static inline const struct life *life_of(const struct incidents *incidents,
                                         const struct process *process)
{
    return incidents->life_by_process.items[process->index];
}

#endif
