/* Which javacore is of the same dump as a Snap. */
#ifndef TDFT_ANALYSIS_SNAP_DUMPS_H
#define TDFT_ANALYSIS_SNAP_DUMPS_H

#include "analysis/dump_names.h"
#include "analysis/life.h"

/* From the start of a javacore to the Snap of the same dump, where no name ties them. */
#define DUMP_LENGTH_NS (NS_PER_SECOND * 10)

int64_t javacore_utc_ns(const struct javacore *javacore, const struct life *life);

/* Null if the JVM's files have none. */
const struct javacore *javacore_of_snap(const struct model *model, const struct dump_runs *runs,
                                        const struct life *life, const struct jvm_file *snap);

#endif
