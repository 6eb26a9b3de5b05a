#include "compat/build_tools/arguments.h"

#include <errno.h>
#include <limits.h>

static const char usage[] =
    "Usage: %s [options]\n"
    "  -file A,B             these files\n"
    "  -root A,B             all %s files under these folders; the default is .\n"
    "  -w2cd                 write into the current folder, not beside each input\n"
    "  -generatecfiles       write ut_<module>.c as well\n"
    "  -threshold N          the default of UT_TRACE_OVERHEAD; 1 if not given\n"
    "  -force                write even outputs that are newer than their input\n"
    "  -treatWarningAsError  refuse the length l on an integer\n"
    "  -majorversion N, -minorversion N  the first line of a new .dat file; 5.1 if not given\n"
    "  -statErrorsAreFatal   fail if part of a root cannot be examined\n"
    "  -verbose, -debug      name each file\n";

struct parser {
    char **words;
    const char *files;
    path_list roots;
    struct build_arguments *arguments;
};

static _Noreturn void refuse(const char *what, const char *word)
{
    fprintf(stderr, "%s: %s %s; try -help\n", program_invocation_short_name, what, word);
    exit(BUILD_TOOL_FAILED);
}

static const char *take_value(struct parser *parser)
{
    if (!parser->words[1])
        refuse("expected a value after", parser->words[0]);
    return *++parser->words;
}

static long take_number(struct parser *parser)
{
    const char *text = take_value(parser);
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end)
        refuse("expected a number, not", text);
    return number;
}

static void add_all(path_list *paths, const char *list)
{
    for (struct slice rest = slice_of(list); rest.size > 0;) {
        struct slice path = slice_take_until(&rest, ',');
        if (path.size > 0)
            *VECTOR_PUSH(*paths) = duplicate(path);
    }
}

static void parse_option(struct parser *parser)
{
    struct build_arguments *arguments = parser->arguments;
    struct slice word = slice_of(*parser->words);
    const struct {
        const char *name;
        bool *is_set;
        long *number;
    } options[] = {
        {"-w2cd", &arguments->writes_to_current_folder, NULL},
        {"-generatecfiles", &arguments->writes_sources, NULL},
        {"-force", &arguments->forces, NULL},
        {"-treatWarningAsError", &arguments->warnings_are_errors, NULL},
        {"-statErrorsAreFatal", &arguments->stat_errors_are_fatal, NULL},
        {"-verbose", &arguments->is_verbose, NULL},
        {"-debug", &arguments->is_verbose, NULL},
        {"-threshold", NULL, &arguments->threshold},
        {"-majorversion", NULL, &arguments->major_version},
        {"-minorversion", NULL, &arguments->minor_version},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (!slice_starts_with(word, options[i].name))
            continue;
        if (options[i].is_set)
            *options[i].is_set = true;
        else
            *options[i].number = take_number(parser);
        return;
    }
    if (slice_starts_with(word, "-file"))
        parser->files = take_value(parser);
    else if (slice_starts_with(word, "-root"))
        add_all(&parser->roots, take_value(parser));
    else
        refuse("unknown option", word.data);
}

static void search_root(const char *root, const char *ending, struct build_arguments *arguments)
{
    size_t before = arguments->inputs.count;
    if (find_files(root, (const char *[]){ending, NULL}, SHRT_MAX, &arguments->inputs))
        return;
    int error = errno;
    fprintf(stderr, "%s: cannot examine all of %s: %s\n", program_invocation_short_name, root,
            strerror(error));
    if (arguments->stat_errors_are_fatal || (error == ENOENT && arguments->inputs.count == before))
        exit(BUILD_TOOL_FAILED);
}

void parse_build_arguments(int argc, char **argv, const char *ending,
                           struct build_arguments *arguments)
{
    *arguments = (struct build_arguments){.threshold = 1, .major_version = 5, .minor_version = 1};
    struct parser parser = {.words = argv + 1, .arguments = arguments};
    for (; parser.words < argv + argc; parser.words++) {
        struct slice word = slice_of(*parser.words);
        if (slice_starts_with(word, "-h") || slice_starts_with(word, "--h") ||
            slice_starts_with(word, "/h")) {
            printf(usage, program_invocation_short_name, ending);
            exit(0);
        }
        parse_option(&parser);
    }
    add_all(&arguments->inputs, parser.files);
    if (!parser.files && parser.roots.count == 0)
        add_all(&parser.roots, ".");
    for (size_t i = 0; i < parser.roots.count; i++)
        search_root(parser.roots.items[i], ending, arguments);
    path_list_free(&parser.roots);
}
