#include "cli/help.h"
#include "sql/memory.h"

#include <stdio.h>

static const struct command *const commands[] = {
    &gen_command,    &check_command, &run_command,   &format_command, &info_command,
    &report_command, &diff_command,  &query_command, &export_command, &explain_command,
    &ps_command,     &ctl_command,   &snap_command,  &follow_command};

static enum status print_overview(FILE *stream)
{
    struct sink out = sink_growing();
    put_overview(&out, commands, COUNT_OF(commands));
    if (stream == stdout)
        return print_and_free(&out);
    fputs(sink_string(&out), stream);
    sink_free(&out);
    return STATUS_USAGE;
}

static enum status dispatch(int argc, char **argv)
{
    if (argc == 0)
        return print_overview(stderr);
    if (strcmp(argv[0], "--version") == 0 || strcmp(argv[0], "-V") == 0) {
        struct sink out = sink_growing();
        sink_text(&out, "tdftrace " TDFTRACE_VERSION "\n");
        return print_and_free(&out);
    }
    bool wants_help = strcmp(argv[0], "help") == 0 || strcmp(argv[0], "--help") == 0 ||
                      strcmp(argv[0], "-h") == 0;
    if (wants_help && argc == 1)
        return print_overview(stdout);

    const char *name = argv[wants_help];
    const char *names[COUNT_OF(commands) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0)
            return wants_help ? print_command_help(commands[i])
                              : command_main(commands[i], argc, argv);
        names[i] = commands[i]->name;
    }
    return unknown_word("command", name, names);
}

int main(int argc, char **argv)
{
    sql_share_memory_policy();
    return (int)dispatch(argc - 1, argv + 1);
}
