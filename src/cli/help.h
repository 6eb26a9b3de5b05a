/* The overview of all commands, made from their own tables. */
#ifndef TDFT_CLI_HELP_H
#define TDFT_CLI_HELP_H

#include "cli/command.h"

void put_overview(struct sink *out, const struct command *const commands[], size_t count);

#endif
