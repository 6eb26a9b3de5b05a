/* OpenJ9's .trc files as a source of events. */
#ifndef TDFT_READER_OPENJ9_TRC_H
#define TDFT_READER_OPENJ9_TRC_H

#include "reader/source.h"

bool trc_is_recognised(const char start[4]);
bool trc_add(struct trace *trace, struct input *input);
void trc_finish(struct trace *trace);
void trc_release(struct trace *trace);

#endif
