/* The patterns of methods= and of method{} triggers, which choose functions by name. */
#ifndef TDFT_OPTIONS_METHODS_H
#define TDFT_OPTIONS_METHODS_H

#include "base/sink.h"
#include "options/syntax.h"

/* The component whose tracepoints record the calls. */
#define FUNCTIONS_COMPONENT "fn"
#define NO_INSTRUMENTED_CODE_ADVICE                                                                \
    "compile with -finstrument-functions, and define no __cyg_profile_func_enter in the program"

/* Such as java/lang/String.*, which only a JVM can match. */
bool names_java_methods(struct slice patterns);

/* Takes the next of a list, whose commas may also be those of parameters. False at the end. */
bool pattern_next(struct slice *patterns, struct slice *pattern);

/* Whether it spells out template arguments or parameters, which matching passes over. */
bool pattern_has_types(struct slice pattern);

/* Such as "net::twice" for "int net::twice<int>(int)". `out` must be empty. */
void put_plain_name(struct sink *out, struct slice name);

/* `name` is qualified, and has no template arguments or parameters. */
bool pattern_matches(struct slice pattern, struct slice name);

/* Applies one list to whether a function is chosen. The last pattern that matches decides. */
bool patterns_choose(struct slice patterns, struct slice name, bool is_chosen);

#endif
