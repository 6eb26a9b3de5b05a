/* Which other files are of the same dump as a JVM's core. */
#ifndef TDFT_ANALYSIS_CORE_DUMPS_H
#define TDFT_ANALYSIS_CORE_DUMPS_H

#include "analysis/dump_names.h"
#include "model/javacore.h"

struct core_dump {
    const struct model *model;
    const struct dump_runs *runs;
    const struct jvm_file *file;
    const char *own_name; /* as its trace has it; null unless the JVM was writing a dump */
    struct dump_stamp stamp;
};

struct core_dump core_dump_of(const struct model *model, const struct dump_runs *runs,
                              const struct jvm_file *file);

/* `other` is a Snap of the same JVM, or another core. */
bool core_goes_with_snap(const struct core_dump *core, const struct jvm_file *other);
/* `utc_ns` is when the javacore was written. */
bool core_goes_with_javacore(const struct core_dump *core, const struct javacore *javacore,
                             struct dump_stamp stamp, int64_t utc_ns);
/* Whether a stream that ends then holds all that the core has. */
bool core_is_within_stream(const struct core_dump *core, const struct process *process,
                           int64_t end_ns);

#endif
