/* Distributions compress their debug files, and libdw would unpack all of one, slowly. */
#ifndef TDFT_SYMBOLS_INFLATE_H
#define TDFT_SYMBOLS_INFLATE_H
#include "symbols/elf_file.h"

/* Replaces the file by a copy in memory, in which the sections that give names are unpacked. */
void inflate_debug_sections(struct elf_file *file);

#endif
