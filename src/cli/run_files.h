/* The files of a run that belong with one that the user named. */
#ifndef TDFT_CLI_RUN_FILES_H
#define TDFT_CLI_RUN_FILES_H

#include "cli/command.h"
#include "live/found_files.h"
#include "reader/trace.h"

/*
 * The output of a run without -o: probed.tdft here, or if this folder cannot be written, in the
 * user's default one. Null if there is no place for it.
 */
const char *default_output(void);

/* False, after saying why, if it cannot be read. */
bool trace_add_found(struct trace *trace, const struct found_file *file);

/* Until its process has ended, such a stream has no events, and the ring has them all. */
void add_rings_of_deferred_streams(struct trace *trace, struct operands paths);

/*
 * The program may be only a script around the one that matters. So a lone file of a run without -o
 * stands for its children's too, which this returns with it.
 * `children` owns the new paths, and `words` the list.
 */
struct operands with_children(struct operands paths, found_files *children, word_list *words);

void say_if_children_are_left_out(struct operands paths);

#endif
