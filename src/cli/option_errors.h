/* Option strings checked before anything is changed. */
#ifndef TDFT_CLI_OPTION_ERRORS_H
#define TDFT_CLI_OPTION_ERRORS_H

#include "cli/command.h"
#include "options/configuration.h"

/* Shows the string with a caret under the fault. Always gives STATUS_USAGE. */
enum status reject_options(struct slice options, const struct complaint *complaint);

/* What a process would start with. */
struct start_plan {
    struct configuration configuration;
    struct startup startup;
    struct change change;
};

/* Notices are shown only if `is_talkative`, since a started program gives its own. */
enum status plan_start(struct start_plan *plan, const char *options, bool is_talkative);

void show_option_notice(const char *message);

#endif
