/* What makes two runs of one Java program look different when they are not. */
#ifndef TDFT_REPORTS_DIFF_JAVA_RUNS_H
#define TDFT_REPORTS_DIFF_JAVA_RUNS_H

#include "model/model.h"

/* A method's name without the numbers that the JVM gives to the classes that it generates. */
void put_stable_name(struct sink *out, struct slice method);

/* False only if the trace's methods= options are known, and leave the method out. */
bool may_trace_method(const struct model *model, const char *method);

/* False only if both traces have methods= options, and they differ. */
bool trace_same_methods(const struct model *one, const struct model *other);

#endif
