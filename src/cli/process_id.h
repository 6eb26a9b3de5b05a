/* For the commands that take a PID. */
#ifndef TDFT_CLI_PROCESS_ID_H
#define TDFT_CLI_PROCESS_ID_H

#include "cli/command.h"
#include "live/remote.h"

/* Says what is wrong unless it returns STATUS_DONE. Call remote_close either way. */
enum status open_process(struct remote *remote, const char *pid, bool to_change);

/* Lets names come from its files, also in a container and after it has ended. */
void name_code_as_seen_by(pid_t pid);

enum status parse_process_id(const char *text, pid_t *pid);
enum status cannot_reach(pid_t pid, const char *why);

#endif
