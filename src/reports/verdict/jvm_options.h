/* The options that an incident's JVM was given, as its trace and its javacore have them. */
#ifndef TDFT_REPORTS_VERDICT_JVM_OPTIONS_H
#define TDFT_REPORTS_VERDICT_JVM_OPTIONS_H

#include "analysis/incidents.h"

/* What follows `prefix` in the JVM's last option that has it. Its data is null if none has. */
struct slice option_value(const struct incident *incident, const char *prefix);
/* Whether any option that starts with `prefix` holds `part`. */
bool has_option_with(const struct incident *incident, const char *prefix, const char *part);

#endif
