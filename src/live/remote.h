/* A running process's recorder, mapped from outside. */
#ifndef TDFT_LIVE_REMOTE_H
#define TDFT_LIVE_REMOTE_H

#include "layout/ring.h"
#include "options/configuration.h"
#include "reader/trace.h"

struct remote {
    long pid;
    char *path;
    int fd;
    struct ring_view ring;
    bool lacks_lock;
};

/* Returns null, or what is wrong. Call remote_close either way. */
const char *remote_open(struct remote *remote, long pid, bool to_change);
bool remote_is_running(const struct remote *remote);
void remote_close(struct remote *remote);

enum remote_outcome {
    REMOTE_CHANGED,
    REMOTE_BAD_OPTION,
    REMOTE_FAILED
};

/*
 * Applies options at once. `change` needs its `configuration` and `notice`. Warnings and failures
 * go to `notice`, and a bad option to the change's complaint.
 */
enum remote_outcome remote_configure(struct remote *remote, struct change *change,
                                     struct slice options);

#endif
