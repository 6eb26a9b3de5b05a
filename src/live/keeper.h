/* While a program runs, a thread keeps its code files open, since they may be gone when it ends. */
#ifndef TDFT_LIVE_KEEPER_H
#define TDFT_LIVE_KEEPER_H

#include "symbols/object_files.h"

struct keeper {
    struct object_files *files;
    int listener;
    int stop_fd;
    bool has_thread;
    pthread_t thread;
};

/* Before the program starts. Until keeper_stop, nobody else may touch `files`. */
void keeper_start(struct keeper *keeper, struct object_files *files, uint64_t run_token,
                  bool has_probes);
void keeper_stop(struct keeper *keeper);

#endif
