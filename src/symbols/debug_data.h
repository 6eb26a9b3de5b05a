/* Lines and inlined functions from DWARF. */
#ifndef TDFT_SYMBOLS_DEBUG_DATA_H
#define TDFT_SYMBOLS_DEBUG_DATA_H

#include "model/code_map.h"
#include "symbols/elf_file.h"
#include "symbols/ranges.h"

#include <elfutils/libdw.h>

enum {
    INLINING_LIMIT = 64
};

struct debug_data;

/* Null if the file has none. Its descriptor must still be open. `shared` may be null. */
struct debug_data *debug_data_open(const struct elf_file *file, Elf *shared);
/*
 * Innermost first; returns how many, which is 0 where it knows nothing. The functions' names are
 * as stored, and the lines are in the arena.
 */
size_t debug_data_frames(struct debug_data *data, uint64_t address, struct arena *arena,
                         struct source_frame frames[INLINING_LIMIT]);
void debug_data_close(struct debug_data *data);

#endif
