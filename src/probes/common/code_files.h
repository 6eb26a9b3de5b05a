/* The probes' side of handover.h. What is loaded with the program is handed over at its start. */
#ifndef TDFT_PROBES_COMMON_CODE_FILES_H
#define TDFT_PROBES_COMMON_CODE_FILES_H

/* Hands over the file that dlopen is about to load for the code at `caller`. It keeps errno. */
void hand_over_library(const char *name, const void *caller);

#endif
