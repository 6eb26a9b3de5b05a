/*
 * Our own definitions of the few OpenJ9 tracepoints that reports read, for when no .dat file was
 * sent. Their numbers, types, levels and argument types are OpenJ9's, and their words are ours. An
 * event whose bytes do not fit its template exactly is not used.
 */
#ifndef TDFT_DEFS_KNOWN_KNOWN_H
#define TDFT_DEFS_KNOWN_KNOWN_H

#include "defs/module.h"

/* Adds a module for each component. */
void add_known_modules(module_list *modules);

#endif
