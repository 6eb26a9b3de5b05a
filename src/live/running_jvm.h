/* An OpenJ9 JVM that knows nothing of us. */
#ifndef TDFT_LIVE_RUNNING_JVM_H
#define TDFT_LIVE_RUNNING_JVM_H

#include "live/process_space.h"
#include "process_memory/jvm_engine.h"
#include "reader/trace.h"

struct running_jvm {
    struct process_space process;
    struct jvm_engine engine;
};

enum jvm_search {
    JVM_FOUND,
    JVM_OUT_OF_REACH, /* `why` says why */
    JVM_ABSENT,       /* nothing suggests a JVM */
};

/* Close it either way. */
enum jvm_search running_jvm_open(struct running_jvm *jvm, pid_t pid, struct sink *why);
void running_jvm_close(struct running_jvm *jvm);

/*
 * Fills in and finishes the trace. `lost` tells of buffers that were left out. False if all were.
 */
bool copy_running_jvm(struct running_jvm *jvm, struct trace *trace, struct sink *lost);

struct listed_jvm {
    pid_t pid;
    int64_t start_ns;
    char program[32];
};

typedef VECTOR(struct listed_jvm) jvm_list;

/* Those that have the trace engine mapped. No memory is read. */
void find_running_jvms(jvm_list *jvms);

#endif
