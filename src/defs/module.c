#include "defs/module.h"

#include "base/file.h"

#include <errno.h>

struct module *module_create(const char *path)
{
    struct module *module = allocate(1, sizeof *module);
    module->path = arena_copy(&module->strings, slice_of(path));
    module->dat_file = "c_TraceFormat.dat";
    module->submodules = "";
    return module;
}

void module_destroy(struct module *module)
{
    if (!module)
        return;
    free(module->definitions.items);
    free(module->details.items);
    arena_free(&module->strings);
    free(module);
}

void module_list_free(module_list *modules)
{
    for (size_t i = 0; i < modules->count; i++)
        module_destroy(modules->items[i]);
    free(modules->items);
    *modules = (module_list){0};
}

struct location module_location(const struct module *module, size_t id)
{
    size_t line_number = id < module->details.count ? module->details.items[id].line_number : 0;
    return (struct location){.path = module->path, .line_number = line_number};
}

bool read_definition_file(const char *path, struct sink *content, struct diagnostics *diagnostics)
{
    struct location file = {.path = path};
    if (!file_read(path, DEFINITION_FILE_LIMIT, content)) {
        diagnose(diagnostics, SEVERITY_ERROR, NULL, file, "%s",
                 errno == EFBIG ? "a definition file can be at most 64 MiB" : strerror(errno));
        return false;
    }
    if (memchr(content->begin, '\0', sink_size(content))) {
        diagnose(
            diagnostics, SEVERITY_ERROR, NULL, file,
            "this is a binary or UTF-16 file (it has NUL bytes); save definitions as UTF-8 text");
        return false;
    }
    return true;
}
