/*
 * Functions that stand in for glibc's in the static programs. cmake/static-tools.cmake lists them.
 */
#ifndef TDFT_STANDALONE_REPLACING_H
#define TDFT_STANDALONE_REPLACING_H

/* These declare `name`, with the type of `function`, under the symbols of the linker's --wrap. */
#define REPLACES(function, name) __typeof__(function)(name) __asm__("__wrap_" #function)
#define ORIGINAL(function, name) __typeof__(function)(name) __asm__("__real_" #function)

#endif
