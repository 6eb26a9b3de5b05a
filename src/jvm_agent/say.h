/* The agent's own lines on stderr. */
#ifndef TDFT_JVM_AGENT_SAY_H
#define TDFT_JVM_AGENT_SAY_H

#include <stdio.h>

#define SAY(format, ...) dprintf(2, "tdftrace: " format "\n", __VA_ARGS__)

#endif
