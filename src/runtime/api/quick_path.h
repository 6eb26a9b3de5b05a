/*
 * Between the inline path and the general one. It takes the everyday events that a generated writer
 * cannot: those with a false trigger condition, `exception=`, the monotonic clock or a long string.
 * It makes no system call, and leaves whatever needs one to the general path.
 */
#ifndef TDFT_RUNTIME_API_QUICK_PATH_H
#define TDFT_RUNTIME_API_QUICK_PATH_H

#include <tdftrace/generated.h>

/* Like tdft_emit, for a registered module whose caller has read the active byte. */
void emit_to(struct tdft_module *module, unsigned id, const char *signature,
             const union tdft_argument *arguments, unsigned destinations);

#endif
