/*
 * As much of OpenJ9 as an agent sees, from the descriptions of JNI, JVMTI and JVMRI. It shares no
 * declaration with the agent.
 */
#ifndef TDFT_TESTS_JVM_STAND_IN_H
#define TDFT_TESTS_JVM_STAND_IN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum stand_in_kind {
    AS_OPENJ9,
    AS_OTHER_JVM,
    WITHOUT_ENGINE,
    WITH_SHORT_TABLE,
};

/* A jthread points to one of these. */
struct java_thread {
    uintptr_t env;
    const char *name;
};

struct stand_in {
    enum stand_in_kind kind;
    const char *home;
    FILE *rules; /* gets what TraceSet is given; may be null */
    struct java_thread *early[64];
    size_t early_count;
    bool bypasses_agent; /* tracepoints go to a listener that does nothing */
};

extern struct stand_in stand_in;

/* The argument is what follows -agentpath:. Ends the process if the agent refuses. */
void load_agent(const char *path_and_options);

void fire_vm_init(struct java_thread *thread);
void fire_vm_death(struct java_thread *thread);
void fire_thread_start(struct java_thread *thread);
void fire_tracepoint(uintptr_t env, const char *module, int id, const char *spec, ...);

#endif
