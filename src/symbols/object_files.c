#include "symbols/object_files.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <libiberty/demangle.h>

struct object_file {
    Dwfl *session;
    Dwfl_Module *module; /* null if the file is of no use */
};

static bool has_build_id(Dwfl_Module *module, const char *wanted)
{
    const unsigned char *bits;
    GElf_Addr address;
    int size = dwfl_module_build_id(module, &bits, &address);
    struct sink hex = sink_growing();
    for (int i = 0; i < size; i++)
        sink_printf(&hex, "%02x", bits[i]);
    bool is_same = slice_starts_with(sink_slice(&hex), wanted);
    sink_free(&hex);
    return is_same;
}

static Dwfl_Module *find_module(struct object_files *files, const char *path, const char *build_id)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf,
                                             .find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    struct sink key = sink_growing();
    sink_printf(&key, "%s %s", build_id, path);
    files->files.record_size = sizeof(struct object_file);
    struct object_file *file = name_table_find(&files->files, sink_slice(&key))->record;
    sink_free(&key);
    if (file->session || !(file->session = dwfl_begin(&callbacks)))
        return file->module;
    /* libdw would otherwise ask servers on the network for debug information. */
    unsetenv("DEBUGINFOD_URLS");
    file->module = dwfl_report_elf(file->session, path, path, -1, 0, true);
    dwfl_report_end(file->session, NULL, NULL);
    if (file->module && !has_build_id(file->module, build_id))
        file->module = NULL;
    return file->module;
}

static void put_demangled(struct sink *out, const char *symbol)
{
    char *plain = duplicate((struct slice){symbol, strcspn(symbol, "@")});
    char *demangled = cplus_demangle(plain, DMGL_PARAMS | DMGL_ANSI | DMGL_GNU_V3);
    sink_text(out, demangled ? demangled : plain);
    free(demangled);
    free(plain);
}

/* The symbol table knows only the function that this one was inlined into. */
static const char *inlined_function(Dwfl_Module *module, uint64_t address)
{
    Dwarf_Addr bias;
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, &bias);
    Dwarf_Die *scopes = NULL;
    int count = unit ? dwarf_getscopes(unit, address - bias, &scopes) : 0;
    const char *name = NULL;
    for (int i = 0; i < count && !name; i++) {
        Dwarf_Attribute linkage;
        if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine)
            name = dwarf_attr_integrate(&scopes[i], DW_AT_linkage_name, &linkage)
                       ? dwarf_formstring(&linkage)
                       : dwarf_diename(&scopes[i]);
    }
    free(scopes);
    return name;
}

void name_code(struct object_files *files, const char *path, const char *build_id, uint64_t address,
               bool wants_source, struct code_name *name)
{
    Dwfl_Module *module = find_module(files, path, build_id);
    if (!module)
        return;
    const char *function = wants_source ? inlined_function(module, address) : NULL;
    GElf_Sym symbol;
    GElf_Off offset;
    /* Without a size, a symbol is merely the nearest one below. */
    if (!function &&
        (function = dwfl_module_addrinfo(module, address, &offset, &symbol, NULL, NULL, NULL)) &&
        offset >= symbol.st_size)
        function = NULL;
    if (function)
        put_demangled(&name->function, function);
    Dwfl_Line *line = wants_source ? dwfl_module_getsrc(module, address) : NULL;
    int number;
    const char *file = line ? dwfl_lineinfo(line, NULL, &number, NULL, NULL, NULL) : NULL;
    if (file)
        sink_printf(&name->source, "%s:%d", strrchr(file, '/') ? strrchr(file, '/') + 1 : file,
                    number);
}

void object_files_free(struct object_files *files)
{
    for (size_t i = 0; i < files->files.all.count; i++)
        dwfl_end(((struct object_file *)files->files.all.items[i]->record)->session);
    name_table_free(&files->files);
}
