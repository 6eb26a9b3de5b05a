/* The calling thread's id and name. */
#ifndef TDFT_RUNTIME_THREADS_IDENTITY_H
#define TDFT_RUNTIME_THREADS_IDENTITY_H

#include "layout/format.h"

uint32_t own_thread_id(void);
void own_thread_name(char name[THREAD_NAME_SIZE]);

#endif
