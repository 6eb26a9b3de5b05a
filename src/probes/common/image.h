/* The life of a process image, which fork copies and exec ends. */
#ifndef TDFT_PROBES_COMMON_IMAGE_H
#define TDFT_PROBES_COMMON_IMAGE_H

#include <stdbool.h>

/*
 * False in a child of vfork, whose events would pass for its parent's, and in a child of fork that
 * has recorded nothing, for which a last word is not worth a file.
 */
bool image_has_trace(void);

#endif
