/* The JVM calls the listener only for the tracepoints that its own option `external` selects. */
#ifndef TDFT_JVM_AGENT_DELIVERY_H
#define TDFT_JVM_AGENT_DELIVERY_H

#include "base/sink.h"
#include "jvm_agent/jvm_interfaces.h"

enum {
    DEFAULT_LEVEL = 2
};

/* What the JVM traces by default. It is asked for whatever our options say, for `ctl` to use. */
#define DEFAULT_DELIVERY "external=all{level2}"

/* Asks for all else that the recorder's options switch on. Lists each rule that the JVM took. */
void ask_for_selected(const struct jvmri *jvmri, void *env, struct sink *taken);

#endif
