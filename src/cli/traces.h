/* What every command that reads traces shares: finding them, definitions, and the exit status. */
#ifndef TDFT_CLI_TRACES_H
#define TDFT_CLI_TRACES_H

#include "cli/command.h"
#include "cli/run_files.h"
#include "intake/manifest.h"
#include "reader/filter.h"
#include "reader/trace.h"

extern const struct flag trace_flags[];
extern const struct flag definition_flags[]; /* --defs alone */

/* These return STATUS_DONE if there is something to read. Call close_traces either way. */
enum status open_files(struct trace *trace, struct operands paths, struct manifest *manifest);
/* For commands that have use only for events. */
enum status open_traces(struct trace *trace, struct operands paths);
/* For reports, which also get our own definitions. */
enum status open_evidence(struct trace *trace, struct operands paths);

#define WHAT_A_TRACE_IS                                                                            \
    "TRACE is a .tdft or .trc file, a .hcd, a core, a folder, a zip or tar, or a place in one,\n"  \
    "as in sent.zip/node1. It may be compressed with gzip, xz or zstd. - is standard input."

/* The source of names for all traces of this command. It lasts until the end. */
struct object_files *local_object_files(void);

/* Only the --defs. */
enum status open_definitions(struct trace *trace);

/* Gives the warnings, and turns success into STATUS_DAMAGED if that is so. */
enum status close_traces(struct trace *trace, enum status status);

/* For commands that give each file's events as they are. */
void warn_about_repeats(struct trace *trace, const struct filter *filter);

/* For commands that write to standard output as they go. */
void hide_progress_if_listing_on_terminal(struct trace *trace);

#endif
