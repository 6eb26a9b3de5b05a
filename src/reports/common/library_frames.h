/* Tells the frames of the C and C++ libraries from those that a program's author wrote. */
#ifndef TDFT_REPORTS_COMMON_LIBRARY_FRAMES_H
#define TDFT_REPORTS_COMMON_LIBRARY_FRAMES_H

#include "model/stack.h"

/* By its name and header alone, since much of that code is inlined or linked into the program. */
bool is_standard_code(const struct frame *frame);

#endif
