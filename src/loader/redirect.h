/*
 * Puts wrappers in front of functions without exporting their names. Programs test for names such
 * as mallocx to learn which allocator they have, so the probes must not seem to be one.
 */
#ifndef TDFT_LOADER_REDIRECT_H
#define TDFT_LOADER_REDIRECT_H

#include "loader/symbols.h"

struct redirection {
    const char *name;
    void (*wrapper)(void);       /* null: as if `home` had never defined it */
    const struct link_map *home; /* null: leave it alone */
    void (*original)(void);      /* set by `redirect`, before the wrapper can be called */
    bool has_failed;
};

/* For references that are bound already, and for all that the loader binds later. */
void redirect(struct redirection *list, size_t count);

/* Changes a word of a loaded object, even one that is read-only. False if that is refused. */
bool overwrite(const void *word, uintptr_t value);

#endif
