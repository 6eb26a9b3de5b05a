/* Stands in for OMR's tracemerge. */
#include "base/file.h"
#include "compat/build_tools/arguments.h"
#include "defs/dat.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/file.h>
#include <unistd.h>

/* One module's lines. Of two for the same file and module, the later counts. */
struct part {
    struct slice dat_file;
    struct slice module;
    struct slice lines;
    long order;
};

struct merge {
    VECTOR(struct part) parts;
    struct arena texts;
    struct diagnostics diagnostics;
};

static bool read_text(struct merge *merge, const char *path, struct slice *text)
{
    struct sink content = sink_growing();
    bool good = read_definition_file(path, &content, &merge->diagnostics);
    *text = slice_of(arena_copy(&merge->texts, sink_slice(&content)));
    sink_free(&content);
    return good;
}

static bool lines_are_good(struct merge *merge, const char *path, const struct part *part)
{
    /* The blank line keeps the line numbers of messages right. */
    struct sink text = sink_growing();
    sink_text(&text, "5.1\n\n");
    sink_put(&text, part->lines);
    module_list modules = {0};
    bool good = dat_parse(path, sink_slice(&text), &modules, &merge->diagnostics);
    if (good && modules.count > 0 &&
        (modules.count > 1 || !slice_equals(slice_of(modules.items[0]->name), part->module))) {
        diagnose(&merge->diagnostics, SEVERITY_ERROR, NULL, (struct location){.path = path},
                 "it has lines of a module other than %.*s", SLICE_ARGS(part->module));
        good = false;
    }
    module_list_free(&modules);
    sink_free(&text);
    return good;
}

static bool add_pdat(struct merge *merge, const char *path)
{
    struct part part = {.order = (long)merge->parts.count};
    if (!read_text(merge, path, &part.lines))
        return false;
    part.dat_file = slice_trim(slice_take_line(&part.lines));
    part.module = slice_trim(slice_take_line(&part.lines));
    if (!slice_take_prefix(&part.dat_file, "datfilename=") ||
        !slice_take_prefix(&part.module, "executable=") || part.dat_file.size == 0) {
        diagnose(&merge->diagnostics, SEVERITY_ERROR, NULL,
                 (struct location){.path = path, .line_number = 1},
                 "expected the lines datfilename= and executable=");
        return false;
    }
    *VECTOR_PUSH(merge->parts) = part;
    return lines_are_good(merge, path, &part);
}

/* Gives the existing file's first line, and keeps its modules unless a .pdat replaces them. */
static bool add_existing(struct merge *merge, struct slice dat_file, struct slice *version)
{
    const char *path = arena_copy(&merge->texts, dat_file);
    struct slice rest = slice_of("");
    if (access(path, F_OK) == 0 && !read_text(merge, path, &rest))
        return false;
    *version = slice_take_line(&rest);
    for (struct part *last = NULL; rest.size > 0;) {
        struct slice line = slice_take_line(&rest);
        struct slice module = slice_take_word(&(struct slice){line.data, line.size});
        if (!last || (line.size > 0 && !slice_equals(last->module, module))) {
            last = VECTOR_PUSH(merge->parts);
            *last = (struct part){dat_file, module, line, LONG_MIN + (long)merge->parts.count};
        }
        last->lines = slice_between(last->lines.data, rest.data);
    }
    return true;
}

static int by_module_then_order(const void *left, const void *right)
{
    const struct part *a = left;
    const struct part *b = right;
    int order = memcmp(a->module.data, b->module.data, slice_first(a->module, b->module.size).size);
    order = order ? order : COMPARE(a->module.size, b->module.size);
    return order ? order : COMPARE(b->order, a->order);
}

static void put_modules(struct sink *out, struct merge *merge, struct slice dat_file)
{
    VECTOR_SORT(merge->parts, by_module_then_order);
    const struct part *previous = NULL;
    for (struct part *part = merge->parts.items; part < merge->parts.items + merge->parts.count;
         part++) {
        if (!slice_equals(part->dat_file, dat_file))
            continue;
        for (struct slice rest = part->lines;
             rest.size > 0 && !(previous && slice_equals(previous->module, part->module));) {
            struct slice line = slice_take_line(&rest);
            sink_put(out, line);
            sink_text(out, line.size > 0 ? "\r\n" : "");
        }
        previous = part;
        part->dat_file.size = 0;
    }
}

static bool write_dat(struct merge *merge, struct slice dat_file,
                      const struct build_arguments *arguments)
{
    struct slice version;
    if (!add_existing(merge, dat_file, &version))
        return false;
    struct sink out = sink_growing();
    if (version.size > 0)
        sink_printf(&out, "%.*s\n", SLICE_ARGS(version));
    else
        sink_printf(&out, "%ld.%ld\n", arguments->major_version, arguments->minor_version);
    put_modules(&out, merge, dat_file);
    const char *path = arena_copy(&merge->texts, dat_file);
    bool done = file_replace(path, sink_slice(&out));
    if (!done)
        fprintf(stderr, "tracemerge: cannot write %s: %s\n", path, strerror(errno));
    else if (arguments->is_verbose)
        printf("tracemerge: %s\n", path);
    sink_free(&out);
    return done;
}

static const struct part *first_unwritten(const struct merge *merge)
{
    for (size_t i = 0; i < merge->parts.count; i++) {
        if (merge->parts.items[i].dat_file.size > 0)
            return &merge->parts.items[i];
    }
    return NULL;
}

int main(int argc, char **argv)
{
    struct build_arguments arguments;
    parse_build_arguments(argc, argv, ".pdat", &arguments);
    struct merge merge = {.diagnostics.stream = stderr};
    bool good = true;
    for (size_t i = 0; i < arguments.inputs.count; i++)
        good = add_pdat(&merge, arguments.inputs.items[i]) && good;

    /* Two merges into one folder must not both start from the old file. */
    flock(open(".", O_RDONLY | O_CLOEXEC), LOCK_EX);
    for (const struct part *part; good && (part = first_unwritten(&merge));)
        good = write_dat(&merge, part->dat_file, &arguments);
    free(merge.parts.items);
    arena_free(&merge.texts);
    path_list_free(&arguments.inputs);
    return good ? 0 : BUILD_TOOL_FAILED;
}
