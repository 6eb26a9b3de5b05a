/* What the exports for timeline viewers agree on. */
#ifndef TDFT_EXPORT_VIEWERS_H
#define TDFT_EXPORT_VIEWERS_H

#include "model/message.h"

/* Processes of several hosts may share a pid, and a .trc file has none. */
uint64_t viewer_pid(const struct process *process);
uint64_t viewer_tid(const struct thread *thread);

void put_viewer_process_name(struct sink *out, const struct process *process);
const char *viewer_thread_name(const struct thread_name *writer);

/* An event that is nothing but a few named decimal numbers. */
bool is_counter(const struct event *event, const struct arguments *arguments);

#endif
