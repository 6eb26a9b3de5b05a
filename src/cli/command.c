#include "cli/command.h"

#include "base/escape.h"
#include "base/io.h"
#include "base/suggest.h"

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum {
    FLAG_LIMIT = 32,
    FIRST_LONG_CODE = 256,
    HELP_COLUMN = 26
};

static const struct command *current;

static void say_list(const char *format, va_list arguments)
{
    char message[4096];
    vsnprintf(message, sizeof message, format, arguments);
    struct sink line = sink_growing();
    escape_for_terminal(&line, slice_of(message));
    fprintf(stderr, "tdftrace: %s\n", sink_string(&line));
    sink_free(&line);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

enum status fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    return STATUS_FAILED;
}

enum status wrong_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'tdftrace %s%s--help'.\n", current ? current->name : "",
            current ? " " : "");
    return STATUS_USAGE;
}

enum status unknown_word(const char *what, const char *typed, const char *const known[])
{
    struct suggestion suggestion = suggestion_for(slice_of(typed));
    char choices[1024];
    struct sink list = sink_over(choices, sizeof choices);
    for (size_t i = 0; known[i]; i++) {
        suggestion_consider(&suggestion, slice_of(known[i]));
        sink_printf(&list, "%s%s", i ? ", " : "", known[i]);
    }
    if (suggestion.best.size > 0)
        return wrong_usage("unknown %s '%s'; did you mean '%.*s'?", what, typed,
                           SLICE_ARGS(suggestion.best));
    return wrong_usage("unknown %s '%s'; use one of: %s", what, typed, sink_string(&list));
}

enum status write_failed(const char *path)
{
    if (errno == EPIPE)
        return STATUS_DONE;
    /* The exporter has said why. */
    if (errno == ECANCELED)
        return STATUS_FAILED;
    return fail("cannot write %s: %s", path ? path : "to standard output", strerror(errno));
}

enum status print_and_free(struct sink *text)
{
    enum status status =
        write_all(STDOUT_FILENO, text->begin, sink_size(text)) ? STATUS_DONE : write_failed(NULL);
    sink_free(text);
    return status;
}

const char *join_words(const word_list *words, const char *separator)
{
    static struct arena joined;
    if (words->count == 0)
        return NULL;
    struct sink text = sink_growing();
    for (size_t i = 0; i < words->count; i++)
        sink_printf(&text, "%s%s", i ? separator : "", words->items[i]);
    const char *copy = arena_copy(&joined, sink_slice(&text));
    sink_free(&text);
    return copy;
}

struct flag_tables {
    const struct flag *flags[FLAG_LIMIT];
    const char *names[FLAG_LIMIT + 1];
    struct option options[FLAG_LIMIT + 1];
    char letters[2 * FLAG_LIMIT + 3];
    size_t count;
};

static void add_flag(struct flag_tables *tables, const struct flag *flag)
{
    size_t index = tables->count++;
    tables->flags[index] = flag;
    tables->names[index] = flag->name;
    tables->options[index] =
        (struct option){flag->name, flag->value_name ? required_argument : no_argument, NULL,
                        flag->letter ? flag->letter : FIRST_LONG_CODE + (int)index};
    char *end = tables->letters + strlen(tables->letters);
    end[0] = flag->letter;
    end[1] = flag->letter && flag->value_name ? ':' : '\0';
}

static void store(const struct flag_tables *tables, int code)
{
    for (size_t i = 0; i < tables->count; i++) {
        const struct flag *flag = tables->flags[i];
        if (tables->options[i].val != code)
            continue;
        if (flag->is_set)
            *flag->is_set = true;
        else if (flag->value)
            *flag->value = optarg;
        else
            *VECTOR_PUSH(*flag->values) = optarg;
    }
}

static enum status reject_flag(const struct flag_tables *tables, int code, const char *word)
{
    if (code == ':')
        return wrong_usage("%s needs a value", word);
    if (strncmp(word, "--", 2) != 0)
        return wrong_usage("unknown flag -%c", optopt);
    if (optopt)
        return wrong_usage("%.*s takes no value", (int)strcspn(word, "="), word);
    char name[128];
    slice_copy(name, sizeof name, (struct slice){word + 2, strcspn(word + 2, "=")});
    return unknown_word("flag", name, tables->names);
}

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

enum status command_main(const struct command *command, int argc, char **argv)
{
    current = command;
    bool wants_help = false;
    const struct flag help = {"help", 'h', .is_set = &wants_help};
    struct flag_tables tables = {0};
    slice_copy(tables.letters, sizeof tables.letters,
               slice_of(command->runs_a_program ? "+:" : ":"));
    for (size_t i = 0; i < COUNT_OF(command->flags); i++) {
        for (const struct flag *flag = command->flags[i]; flag && flag->name; flag++)
            add_flag(&tables, flag);
    }
    add_flag(&tables, &help);

    /*
     * Options pasted from a JVM's command line are an operand or a value, though they look
     * like a flag.
     */
    for (int i = 1; i < argc && !command->runs_a_program; i++) {
        if (slice_starts_with(slice_of(argv[i]), "-Xtrace:"))
            argv[i] += strlen("-Xtrace:");
    }
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.options, NULL)) != -1;) {
        if (code == '?' || code == ':')
            return reject_flag(&tables, code, argv[optind - 1]);
        store(&tables, code);
    }
    if (wants_help)
        return print_command_help(command);
    return command->run((struct operands){argv + optind, (size_t)(argc - optind)});
}
