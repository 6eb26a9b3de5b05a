/* The javacores of one JVM, with each thread followed from one to the next. */
#ifndef TDFT_REPORTS_WAITS_JAVA_SERIES_H
#define TDFT_REPORTS_WAITS_JAVA_SERIES_H

#include "analysis/life.h"
#include "reports/waits/java_purpose.h"

#define SHORTEST_STAY_NS NS_PER_SECOND

/* CPU time that was used in a period. It is unknown if the period is 0. */
struct cpu_use {
    int64_t cpu_ns;
    int64_t period_ns;
};

/* Sightings of a thread, one after another, that have the same stack. */
struct stay {
    const struct sighting *last;
    size_t sightings;
    int64_t length_ns;
    struct cpu_use cpu;
};

/* One thread in all the javacores. */
struct career {
    const struct sighting *last;
    size_t sightings;
    size_t constant_depth; /* outermost frames that it was busy in each time */
    struct cpu_use cpu;
    uint64_t id;
    UT_hash_handle hh;
};

/* One thread in one javacore. */
struct sighting {
    const struct java_thread *thread;
    const struct java_dump *dump;
    struct activity activity;
    enum purpose purpose;
    struct cpu_use cpu; /* since the javacore before */
    struct stay *stay;
    struct career *career;
};

struct java_dump {
    const struct javacore *javacore;
    const char *file;
    int64_t time_ns;            /* since the first of the series */
    struct sighting *sightings; /* one for each of its threads */
};

struct java_series {
    uint64_t pid;
    struct java_dump *dumps; /* oldest first, without those that list no thread */
    size_t count;
    bool is_alone; /* no other JVM has javacores */
    struct arena arena;
};

void java_series_build(struct java_series *series, const struct model *model,
                       const struct life *life);
void java_series_free(struct java_series *series);

/* The sighting must have a Java stack. */
const char *method_of_site(const struct sighting *sighting);

/* In percent of one CPU; NaN if unknown. */
double cpu_share(struct cpu_use use);

/* Long enough to tell anything. */
bool has_lasted(const struct stay *stay);
/* It has lasted, and the thread's CPU time does not show that it was elsewhere in between. */
bool is_motionless(const struct stay *stay);
/* Whether so many javacores in a row are too many for chance. */
bool is_often(const struct java_series *series, size_t javacores);
/* It was motionless, or was found in one place often. */
bool has_stayed(const struct java_series *series, const struct stay *stay);

#endif
