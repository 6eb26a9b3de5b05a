/* Which files tell of the same thing. An incident is a process, or one dump of it. */
#ifndef TDFT_ANALYSIS_INCIDENTS_H
#define TDFT_ANALYSIS_INCIDENTS_H

#include "analysis/life.h"
#include "reader/trace.h"

/* Where an incident's trace came from. */
enum trace_origin {
    ORIGIN_ITS_WRITER,
    ORIGIN_CORE,
    ORIGIN_RUNNING_JVM
};

struct incident {
    size_t index; /* in order of time */
    const struct life *life;
    const char *file; /* its trace, or else its javacore, or else its log */
    bool has_time;
    bool time_is_local;              /* and its zone unknown */
    int64_t time_ns;                 /* of the dump, or else of the end */
    const struct process *process;   /* null if it has no trace */
    const struct javacore *javacore; /* null if it has none */
    bool is_snap;                    /* its trace is one dump, and no stream */
    enum trace_origin origin;
    bool has_core; /* among the files, though another may give its trace */
};

struct incidents {
    life_list lives;
    VECTOR(struct incident *) all;
    VECTOR(struct incident *) by_file;    /* for OpenJ9's traces, of which a process has several */
    VECTOR(struct incident *) by_process; /* for all others */
    VECTOR(bool) is_set_aside;            /* by file: another of the same dump holds more */
    VECTOR(struct life *) life_by_process;
    struct arena arena;
};

void find_incidents(struct incidents *incidents, struct trace *trace);
void incidents_free(struct incidents *incidents);

size_t count_jvms(const struct incidents *incidents);

static inline const struct incident *incident_of(const struct incidents *incidents,
                                                 const struct event *event)
{
    const struct incident *incident = incidents->by_process.items[event_process(event)->index];
    return incident ? incident : incidents->by_file.items[event->file];
}

/* For those who follow each incident's own events, and would meet them twice. */
static inline bool is_set_aside(const struct incidents *incidents, const struct event *event)
{
    return incidents->is_set_aside.items[event->file];
}

/* What to call an incident's one dump. */
static inline const char *dump_word(const struct incident *incident)
{
    if (incident->origin == ORIGIN_ITS_WRITER)
        return "Snap";
    return incident->origin == ORIGIN_CORE ? "core" : "snap";
}

static inline const struct life *life_of(const struct incidents *incidents,
                                         const struct process *process)
{
    return incidents->life_by_process.items[process->index];
}

#endif
