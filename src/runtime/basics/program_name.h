/* The program's name as it was at the start. Servers write their status over the original. */
#ifndef TDFT_RUNTIME_BASICS_PROGRAM_NAME_H
#define TDFT_RUNTIME_BASICS_PROGRAM_NAME_H

/* Under the recorder's lock, or in a new child. */
const char *program_name(void);

#endif
