/* The trace of a Health Center recording, which is a .trc file cut into frames. */
#ifndef TDFT_JVM_FILES_HCD_FRAMES_H
#define TDFT_JVM_FILES_HCD_FRAMES_H

#include "input/input.h"
#include "model/model.h"

/* `start` is the first few kilobytes of the input. */
bool is_hcd_frames(const struct input *input, struct slice start);
/*
 * The same bytes without the framing. The result owns `input`, which must have a log. Without a
 * header, it says so and the result is `input` itself.
 */
struct input *join_hcd_frames(struct input *input);

#endif
