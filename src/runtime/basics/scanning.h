/* Whether this process may use <tdftrace/short_text.h>. */
#ifndef TDFT_RUNTIME_BASICS_SCANNING_H
#define TDFT_RUNTIME_BASICS_SCANNING_H

#include <stdint.h>

/* Before any module is registered. */
void scanning_init(uint32_t text_limit);

#endif
