/* The process's limit on the size of files. */
#ifndef TDFT_RUNTIME_FILES_SIZE_LIMIT_H
#define TDFT_RUNTIME_FILES_SIZE_LIMIT_H

#include <stdint.h>

/* The most that a file may grow to without raising SIGXFSZ. */
uint64_t file_size_limit(void);

#endif
