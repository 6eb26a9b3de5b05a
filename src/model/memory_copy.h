/* A JVM's trace that we took out of its memory. It is like a Snap that no thread wrote. */
#ifndef TDFT_MODEL_MEMORY_COPY_H
#define TDFT_MODEL_MEMORY_COPY_H

/* A property of a process that has no other file, and its values. It outlasts an export. */
#define COPIED_FROM "copied_from"
#define COPIED_FROM_CORE "core"
#define COPIED_FROM_PROCESS "process"

#endif
