#include "cli/command.h"

#include "base/file.h"
#include "defs/tdf.h"
#include "gen/native.h"

#include <errno.h>

static const char *folder = ".";
static bool usdt;

static const struct flag flags[] = {
    {"output", 'o', "DIR", "write into DIR instead of the current folder", .value = &folder},
    {"usdt", 0, NULL, "also make each tracepoint a USDT probe; needs <sys/sdt.h>", .is_set = &usdt},
    {0},
};

static bool load_modules(struct operands paths, module_list *modules)
{
    struct diagnostics diagnostics = {.stream = stderr};
    for (size_t i = 0; i < paths.count; i++) {
        struct module *module = tdf_load(paths.words[i], &diagnostics);
        for (size_t j = 0; module && j < modules->count; j++) {
            if (strcmp(modules->items[j]->name, module->name) == 0)
                diagnose(&diagnostics, SEVERITY_ERROR, NULL,
                         (struct location){.path = module->path},
                         "%s also defines module %s, and both would be written to ut_%s.h",
                         modules->items[j]->path, module->name, module->name);
        }
        if (module)
            *VECTOR_PUSH(*modules) = module;
    }
    return diagnostics.errors == 0;
}

static enum status write_file(const struct module *module, char extension)
{
    struct sink path = sink_growing();
    struct sink text = sink_growing();
    sink_printf(&path, "%s/ut_%s.%c", folder, module->name, extension);
    if (extension == 'h')
        put_native_header(&text, module, usdt);
    else
        put_native_source(&text, module, usdt);
    enum status status = file_replace(sink_string(&path), sink_slice(&text))
                             ? STATUS_DONE
                             : write_failed(path.begin);
    sink_free(&path);
    sink_free(&text);
    return status;
}

static enum status run(struct operands paths)
{
    if (paths.count == 0)
        return wrong_usage("name at least one .tdf file");
    module_list modules = {0};
    enum status status = load_modules(paths, &modules) ? STATUS_DONE : STATUS_FAILED;
    if (status == STATUS_DONE && !make_folders(folder))
        status = fail("cannot create %s: %s", folder, strerror(errno));
    for (size_t i = 0; status == STATUS_DONE && i < 2 * modules.count; i++)
        status = write_file(modules.items[i / 2], "hc"[i % 2]);
    module_list_free(&modules);
    return status;
}

const struct command gen_command = {
    .name = "gen",
    .operands = "FILE... [-o DIR]",
    .summary = "Write ut_<module>.h and ut_<module>.c for each .tdf file",
    .example = "tdftrace gen app.tdf -o generated",
    .flags = {flags},
    .run = run,
};
