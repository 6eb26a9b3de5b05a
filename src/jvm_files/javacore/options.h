/* Which of a JVM's options may be shown. All others are dropped, since any can hold a password. */
#ifndef TDFT_JVM_FILES_JAVACORE_OPTIONS_H
#define TDFT_JVM_FILES_JAVACORE_OPTIONS_H

#include "base/sink.h"

/* What of it can bear on a verdict, which may be nothing. "..." stands for what was left out. */
void put_telling_part(struct sink *out, struct slice option);

#endif
