/* libelf and libdw unpack whatever size a compressed section claims. */
#ifndef TDFT_SYMBOLS_EXPANSION_H
#define TDFT_SYMBOLS_EXPANSION_H

#include <libelf.h>
#include <stdbool.h>

/*
 * Whether they claim, together, at most 64 MiB and 32 times the file's size. Real ones need 3 to
 * 10.
 */
bool sections_expand_within_limit(Elf *elf);

#endif
