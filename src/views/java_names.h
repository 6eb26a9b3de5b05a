/* A Java method's name in a column that is too narrow for it. */
#ifndef TDFT_VIEWS_JAVA_NAMES_H
#define TDFT_VIEWS_JAVA_NAMES_H

#include "base/sink.h"

/*
 * Puts "pkg/Class.method(signature)", which blanks may precede, without its signature and then
 * without as much of its package as it takes to fit `limit`. Any other text is put as it is.
 */
void put_short_method(struct sink *out, struct slice text, size_t limit);

#endif
