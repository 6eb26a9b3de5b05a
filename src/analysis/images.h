/* A process has a recording for each program that it ran. Here those are its images. */
#ifndef TDFT_ANALYSIS_IMAGES_H
#define TDFT_ANALYSIS_IMAGES_H

#include "model/model.h"

/* Whether `later`, which started after `earlier`, took its place by an exec. */
bool follows_by_exec(const struct process *later, const struct process *earlier);

/*
 * Whether `later` is by a static runtime, in the program that `earlier` has the probes' events of.
 */
bool is_recorded_beside(const struct process *later, const struct process *earlier);

/* By index, the image that each replaced, or null. The caller frees the array. */
const struct process **find_earlier_images(const struct model *model);

#endif
