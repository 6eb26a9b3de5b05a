/*
 * What the JVM calls for each event. The thread may hold any of the JVM's locks, or be in its
 * handler of a fatal signal, so nothing here allocates or calls the JVM.
 */
#ifndef TDFT_JVM_AGENT_LISTENER_H
#define TDFT_JVM_AGENT_LISTENER_H

#include "jvm_agent/jvm_interfaces.h"

trace_listener record_jvm_event;

#endif
