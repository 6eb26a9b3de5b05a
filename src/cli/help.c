#include "cli/help.h"

enum {
    SUMMARY_COLUMN = 11
};

void put_overview(struct sink *out, const struct command *const commands[], size_t count)
{
    sink_text(out, "Usage: tdftrace COMMAND [ARG...]\n\nA flight recorder for C and C++ programs, "
                   "and a reader of OpenJ9's traces.\n\nCommands:\n");
    for (size_t i = 0; i < count; i++)
        sink_printf(out, "  %-*s%s\n", SUMMARY_COLUMN, commands[i]->name, commands[i]->summary);
    sink_text(out, "\nExamples:\n");
    for (size_t i = 0; i < count; i++)
        sink_printf(out, "  %s\n", commands[i]->example);
    sink_text(
        out,
        "\n'tdftrace COMMAND --help' describes a command, and 'tdftrace --version' gives the "
        "release.\n"
        "Exit status: 0 done, 1 bad input or a failed check, 2 wrong usage, 3 damaged trace.\n");
}
