/* What the JVM says of itself. */
#ifndef TDFT_JVM_AGENT_DESCRIPTION_H
#define TDFT_JVM_AGENT_DESCRIPTION_H

#include "base/sink.h"
#include "jvm_agent/jvm_interfaces.h"

/* Returns whether the JVM has that system property. */
bool put_system_property(struct sink *out, struct jvmti *jvmti, const char *name);

/* Gives the recording the JVM's version and options, as a Snap's header has them. */
void describe_jvm(struct jvmti *jvmti);

#endif
