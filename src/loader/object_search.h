/* Does what _dl_find_object does, for musl and for glibc before 2.35. */
#ifndef TDFT_LOADER_OBJECT_SEARCH_H
#define TDFT_LOADER_OBJECT_SEARCH_H

#include "loader/object_place.h"

/*
 * dl_iterate_phdr would take a lock that an interrupted dlopen may hold. In an object that dlopen
 * has loaded this finds only code and constants, and makes a few system calls.
 */
bool search_for_object(uintptr_t address, struct object_place *place);

#endif
