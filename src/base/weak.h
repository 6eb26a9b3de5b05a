/* For what only some C libraries have. A build for an old one may well run on a new one. */
#ifndef TDFT_BASE_WEAK_H
#define TDFT_BASE_WEAK_H

/* Ends a declaration under a name of our own, whose address is null where libc lacks `name`. */
#define IF_LIBC_HAS(name) __asm__(#name) __attribute__((weak, visibility("default")))

#endif
