/* What a subcommand declares, and the exit statuses that all share. */
#ifndef TDFT_CLI_COMMAND_H
#define TDFT_CLI_COMMAND_H

#include "base/memory.h"

enum status {
    STATUS_DONE,
    STATUS_FAILED,
    STATUS_USAGE,
    STATUS_DAMAGED
};

typedef VECTOR(const char *) word_list;

/* Exactly one of the last three is set. A table ends with an entry that has no name. */
struct flag {
    const char *name;
    char letter;
    const char *value_name;
    const char *help;
    bool *is_set;
    const char **value;
    word_list *values;
};

struct operands {
    char **words;
    size_t count;
};

struct command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *details; /* may be null */
    const char *example;
    const struct flag *flags[4];
    bool runs_a_program; /* so flags end at the first operand */
    enum status (*run)(struct operands operands);
};

extern const struct command gen_command, check_command, run_command, format_command, info_command,
    export_command, query_command, report_command, diff_command, explain_command, ps_command,
    ctl_command, snap_command, follow_command;

/* Parses the flags and runs the command. */
enum status command_main(const struct command *command, int argc, char **argv);

/* What --help shows. */
enum status print_command_help(const struct command *command);

/* These print one line after "tdftrace: ", with control characters escaped. */
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
enum status fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
enum status wrong_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Wrong usage, with the closest of `known`, which ends with a null pointer. */
enum status unknown_word(const char *what, const char *typed, const char *const known[]);

/* After a failed write. A reader that has left is no error. */
enum status write_failed(const char *path);

/* Writes and frees the text. */
enum status print_and_free(struct sink *text);

/* Null if the list is empty. It lives as long as the program. */
const char *join_words(const word_list *words, const char *separator);

#endif
