/* Asks the kernel before a program's pointer is followed, since its call may answer EFAULT. */
#ifndef TDFT_BASE_READABLE_H
#define TDFT_BASE_READABLE_H

#include <stdbool.h>
#include <stddef.h>

/* Both keep errno, and are safe in a signal handler. */
bool is_readable(const void *bytes, size_t size);

/* The text, or null if it cannot be read as far as a tracepoint would go. */
const char *readable_text(const char *text);

#endif
