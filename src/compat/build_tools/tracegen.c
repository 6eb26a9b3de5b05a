/* Stands in for OMR's tracegen. */
#include "base/file.h"
#include "base/path.h"
#include "compat/build_tools/arguments.h"
#include "defs/tdf.h"
#include "gen/omr.h"

#include <errno.h>
#include <sys/stat.h>

/*
 * An output that is newer than its input stays, unless we wrote it and would now write it
 * differently.
 */
static bool is_up_to_date(const char *output, const char *input, struct slice text)
{
    struct stat output_status;
    struct stat input_status;
    if (stat(output, &output_status) != 0 || stat(input, &input_status) != 0 ||
        output_status.st_mtime <= input_status.st_mtime)
        return false;
    struct sink existing = sink_growing();
    bool is_stale = file_read(output, DEFINITION_FILE_LIMIT, &existing) &&
                    slice_starts_with(sink_slice(&existing), OMR_NOTICE_START) &&
                    !slice_equals(sink_slice(&existing), text);
    sink_free(&existing);
    return !is_stale;
}

/* Writes and empties `text`. */
static bool write_output(const struct build_arguments *arguments, const struct module *module,
                         const char *extension, struct sink *text)
{
    struct sink path = sink_growing();
    if (!arguments->writes_to_current_folder)
        sink_put(&path, slice_between(module->path, file_name_in(module->path)));
    sink_printf(&path, "ut_%s.%s", module->name, extension);
    const char *output = sink_string(&path);
    bool done = (!arguments->forces && is_up_to_date(output, module->path, sink_slice(text))) ||
                file_replace(output, sink_slice(text));
    if (!done)
        fprintf(stderr, "tracegen: cannot write %s: %s\n", output, strerror(errno));
    sink_free(&path);
    sink_rewind(text, 0);
    return done;
}

static bool generate(const struct build_arguments *arguments, const char *path)
{
    if (arguments->is_verbose)
        printf("tracegen: %s\n", path);
    /* Style is for `tdftrace check`. Every build would repeat the same few warnings. */
    struct diagnostics diagnostics = {.stream = stderr, .disabled_rules = "malformed-attribute"};
    struct module *module = tdf_load(path, &diagnostics);
    bool done = module && omr_accepts(module, arguments->warnings_are_errors, &diagnostics);
    struct sink text = sink_growing();
    if (done) {
        put_omr_header(&text, module, arguments->threshold);
        done = write_output(arguments, module, "h", &text);
        put_pdat(&text, module);
        done = done && write_output(arguments, module, "pdat", &text);
    }
    if (done && arguments->writes_sources) {
        put_omr_source(&text, module);
        done = write_output(arguments, module, "c", &text);
    }
    sink_free(&text);
    module_destroy(module);
    return done;
}

int main(int argc, char **argv)
{
    struct build_arguments arguments;
    parse_build_arguments(argc, argv, ".tdf", &arguments);
    bool good = true;
    for (size_t i = 0; i < arguments.inputs.count; i++)
        good = generate(&arguments, arguments.inputs.items[i]) && good;
    path_list_free(&arguments.inputs);
    return good ? 0 : BUILD_TOOL_FAILED;
}
