/* A JVM's buffer keeps the name that its thread had at first, which for many is none. */
#ifndef TDFT_ANALYSIS_UNNAMED_THREADS_H
#define TDFT_ANALYSIS_UNNAMED_THREADS_H

#include "analysis/life.h"

#define UNNAMED_THREAD "(unnamed thread)"

/* Gives them the names in `javacore`, which is of the same dump as the process's trace. */
void name_threads(const struct process *process, const struct javacore *javacore,
                  const struct life *life);

#endif
