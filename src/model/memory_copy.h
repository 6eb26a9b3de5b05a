/* A trace that we took out of a process's memory. A JVM's is like a Snap that no thread wrote. */
#ifndef TDFT_MODEL_MEMORY_COPY_H
#define TDFT_MODEL_MEMORY_COPY_H

/* A property of a process that has no other file, and its values. It outlasts an export. */
#define COPIED_FROM "copied_from"
#define COPIED_FROM_CORE "core"
#define COPIED_FROM_PROCESS "process"

/* A property of a process whose recorder of ours was in a core: the name of that core. */
#define FOUND_IN_CORE "found_in_core"

#endif
