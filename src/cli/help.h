/* Help text, made from the commands' own tables. */
#ifndef TDFT_CLI_HELP_H
#define TDFT_CLI_HELP_H

#include "cli/command.h"

enum status print_command_help(const struct command *command);
void put_overview(struct sink *out, const struct command *const commands[], size_t count);

#endif
