/* OpenJ9 names a dump kind.date.time.pid.sequence.ext, and tells of each in its trace. */
#ifndef TDFT_ANALYSIS_DUMP_NAMES_H
#define TDFT_ANALYSIS_DUMP_NAMES_H

#include "model/javacore.h"
#include "reader/trace.h"

/* All dumps of one event have the same, apart from the sequence. A zeroed one is unknown. */
struct dump_stamp {
    uint64_t date;
    uint64_t time;
    uint64_t pid;
    uint64_t sequence;
};

/* What follows the last slash, of either kind. */
const char *name_in_path(const char *path);
/* `path` may be null. */
struct dump_stamp stamp_in(const char *path);
bool are_of_one_event(struct dump_stamp a, struct dump_stamp b);

/* The dumps that a thread had written, or was writing, when a Snap was taken. */
struct dump_run {
    VECTOR(const char *) names; /* oldest first */
};

bool dump_run_has(const struct dump_run *run, const char *name);
/* Null if it is empty. */
const char *last_in_dump_run(const struct dump_run *run);

struct dump_runs {
    VECTOR(struct dump_run) by_file;
    struct arena arena;
};

/* Gives each file a run, which is empty unless it is a Snap. */
void find_dump_runs(struct dump_runs *runs, struct trace *trace);
void dump_runs_free(struct dump_runs *runs);

/* What the JVM called the file, which may have been renamed since. */
struct dump_stamp stamp_of_snap(const struct model *model, const struct dump_runs *runs,
                                uint32_t file);
struct dump_stamp stamp_of_javacore(const struct model *model, const struct javacore *javacore);

/* A core counts as one. */
bool has_jvm_snap(const struct process *process);

#endif
