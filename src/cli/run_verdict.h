/* What `tdftrace run` says about a process that died. */
#ifndef TDFT_CLI_RUN_VERDICT_H
#define TDFT_CLI_RUN_VERDICT_H

#include "live/found_files.h"

/* Says it on standard error. False if it names no thread, and so shows no thread's events. */
bool show_verdict(const struct found_file *file);
void show_verdict_if_fault(const struct found_file *file);

/* Of the newest that have no ending: one may have hung behind the script that was killed. */
void show_faults_of_children(const found_files *streams, const char *own_path);

void show_last_events(const struct found_file *file);

#endif
