#include "cli/help.h"

enum {
    HELP_COLUMN = 26,
    SUMMARY_COLUMN = 11
};

static void put_flag(struct sink *out, const struct flag *flag)
{
    size_t start = sink_size(out);
    sink_printf(out, flag->letter ? "  -%c, " : "      ", flag->letter);
    sink_printf(out, "--%s %s ", flag->name, flag->value_name ? flag->value_name : "");
    sink_pad_right(out, start, HELP_COLUMN);
    sink_printf(out, "%s\n", flag->help);
}

enum status print_command_help(const struct command *command)
{
    struct sink out = sink_growing();
    sink_printf(&out, "Usage: tdftrace %s %s\n\n%s.\n", command->name, command->operands,
                command->summary);
    if (command->details)
        sink_printf(&out, "\n%s\n", command->details);
    sink_text(&out, "\nFlags:\n");
    for (size_t i = 0; i < COUNT_OF(command->flags); i++) {
        for (const struct flag *flag = command->flags[i]; flag && flag->name; flag++)
            put_flag(&out, flag);
    }
    put_flag(&out, &(struct flag){"help", 'h', .help = "show this help"});
    sink_printf(&out, "\nExample:\n  %s\n", command->example);
    return print_and_free(&out);
}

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
