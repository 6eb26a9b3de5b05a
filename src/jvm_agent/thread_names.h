/*
 * The JVM's names for its threads. JVMTI gives them, and the listener, which may not ask, finds
 * them.
 */
#ifndef TDFT_JVM_AGENT_THREAD_NAMES_H
#define TDFT_JVM_AGENT_THREAD_NAMES_H

#include "jvm_agent/jvm_interfaces.h"
#include "runtime/threads/alias.h"

#include <tdftrace/generated.h>

/* Other models allocate at a thread's first use. */
extern TDFT_PER_THREAD struct thread_alias own_alias;

/* Makes `env` the calling thread's id, with its name. Safe in the listener. */
void become_thread(void *env);

thread_callback note_thread_start;
thread_callback note_thread_end;
/* At VMInit, for the threads that have had no ThreadStart. */
thread_callback note_running_threads;

#endif
