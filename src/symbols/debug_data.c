#include "symbols/debug_data.h"

#include <dwarf.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SCOPE_DEPTH_LIMIT = 256
};

struct unit {
    Dwarf_Die lines;   /* with split debug data, the skeleton */
    Dwarf_Die entries; /* and the unit in the .dwo file */
    bool is_foreign;   /* libdw would open its .dwo file in our root, whatever is there */
    bool is_indexed;
    code_ranges functions; /* the values are indexes of the next */
    VECTOR(Dwarf_Die) function_entries;
    uint64_t discarded_end; /* code that the linker dropped still has lines, from address 0 on */
};

struct debug_data {
    Dwarf *dwarf;
    Dwarf *shared;
    VECTOR(struct unit) units;
    code_ranges unit_ranges; /* our own, since Clang writes no .debug_aranges */
};

static bool add_ranges_of(code_ranges *ranges, Dwarf_Die *entry, size_t value)
{
    size_t count = ranges->count;
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;)
        ranges_add(ranges, (struct code_range){start, end, .value = value});
    return ranges->count > count;
}

struct debug_data *debug_data_open(const struct elf_file *file, Elf *shared)
{
    Dwarf *dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (!dwarf)
        return NULL;
    struct debug_data *data = allocate(1, sizeof *data);
    data->dwarf = dwarf;
    data->shared = shared ? dwarf_begin_elf(shared, DWARF_C_READ, NULL) : NULL;
    if (shared && !data->shared) {
        debug_data_close(data);
        return NULL;
    }
    if (shared)
        dwarf_setalt(dwarf, data->shared);
    Dwarf_Die entry;
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, NULL, &entry, NULL) == 0;) {
        if (add_ranges_of(&data->unit_ranges, &entry, data->units.count))
            *VECTOR_PUSH(data->units) =
                (struct unit){.lines = entry, .is_foreign = file->is_foreign};
    }
    ranges_sort(&data->unit_ranges);
    if (data->units.count > 0)
        return data;
    debug_data_close(data);
    return NULL;
}

static void note_if_discarded(struct unit *unit, Dwarf_Die *function)
{
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &start, &end)) > 0;) {
        if (start == 0 && end > unit->discarded_end)
            unit->discarded_end = end;
    }
}

/*
 * Functions can be anywhere: in a namespace, in a class, or, as lambdas are, in another function.
 */
static void index_functions(struct unit *unit, Dwarf_Die *parent, unsigned depth)
{
    Dwarf_Die child;
    if (depth == SCOPE_DEPTH_LIMIT || dwarf_child(parent, &child) != 0)
        return;
    do {
        if (dwarf_tag(&child) == DW_TAG_subprogram) {
            if (add_ranges_of(&unit->functions, &child, unit->function_entries.count))
                VECTOR_APPEND(unit->function_entries, child);
            else
                note_if_discarded(unit, &child);
        }
        index_functions(unit, &child, depth + 1);
    } while (dwarf_siblingof(&child, &child) == 0);
}

static void index_unit(struct unit *unit)
{
    uint8_t type = 0;
    Dwarf_Die split = {0};
    if (!unit->is_foreign)
        dwarf_cu_info(unit->lines.cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
    unit->entries = type == DW_UT_skeleton && split.cu ? split : unit->lines;
    index_functions(unit, &unit->entries, 0);
    ranges_sort(&unit->functions);
    unit->is_indexed = true;
}

/* Moves `scope` to the block or inlined call within it that holds the address. */
static bool descend(Dwarf_Die *scope, uint64_t address)
{
    Dwarf_Die child;
    if (dwarf_child(scope, &child) != 0)
        return false;
    do {
        if (dwarf_tag(&child) != DW_TAG_subprogram && dwarf_haspc(&child, address) > 0) {
            *scope = child;
            return true;
        }
    } while (dwarf_siblingof(&child, &child) == 0);
    return false;
}

/* The function, and then the calls inlined within it, outermost first. */
static size_t find_scopes(struct unit *unit, uint64_t address, Dwarf_Die scopes[INLINING_LIMIT])
{
    if (!unit->is_indexed)
        index_unit(unit);
    const struct code_range *function = ranges_find(&unit->functions, address);
    if (!function)
        return 0;
    Dwarf_Die scope = scopes[0] = unit->function_entries.items[function->value];
    size_t count = 1;
    for (unsigned depth = 0; depth < SCOPE_DEPTH_LIMIT && descend(&scope, address); depth++) {
        /* Past the limit the innermost call stays, since the line is its own. */
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
            scopes[count < INLINING_LIMIT ? count++ : count - 1] = scope;
    }
    return count;
}

static const char *name_of(Dwarf_Die *scope)
{
    Dwarf_Attribute attribute;
    const char *linkage =
        dwarf_formstring(dwarf_attr_integrate(scope, DW_AT_linkage_name, &attribute));
    if (!linkage)
        linkage =
            dwarf_formstring(dwarf_attr_integrate(scope, DW_AT_MIPS_linkage_name, &attribute));
    /* In C it is only an internal alias. */
    return linkage && strncmp(linkage, "_Z", 2) == 0 ? linkage : dwarf_diename(scope);
}

static const char *spell_line(struct arena *arena, const char *file, uint64_t line)
{
    char text[NAME_MAX + 32];
    if (!file || line == 0)
        return NULL;
    snprintf(text, sizeof text, "%.*s:%ju", NAME_MAX, basename(file), (uintmax_t)line);
    return arena_copy(arena, slice_of(text));
}

static const char *line_at(struct unit *unit, uint64_t address, struct arena *arena)
{
    /* libdw sorts all of a unit's lines together, so there we cannot tell whose we would get. */
    if (address < unit->discarded_end)
        return NULL;
    Dwarf_Line *line = dwarf_getsrc_die(&unit->lines, address);
    int number = 0;
    dwarf_lineno(line, &number);
    return spell_line(arena, dwarf_linesrc(line, NULL, NULL), (unsigned)number);
}

static const char *line_of_call(struct unit *unit, Dwarf_Die *call, struct arena *arena)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file;
    Dwarf_Word line;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(&unit->lines, &files, NULL) != 0)
        return NULL;
    return spell_line(arena, dwarf_filesrc(files, file, NULL, NULL), line);
}

size_t debug_data_frames(struct debug_data *data, uint64_t address, struct arena *arena,
                         struct source_frame frames[INLINING_LIMIT])
{
    const struct code_range *range = data ? ranges_find(&data->unit_ranges, address) : NULL;
    if (!range)
        return 0;
    struct unit *unit = &data->units.items[range->value];
    Dwarf_Die scopes[INLINING_LIMIT];
    size_t count = find_scopes(unit, address, scopes);
    frames[0] = (struct source_frame){.line = line_at(unit, address, arena)};
    for (size_t i = 0; i < count; i++) {
        frames[i].function = name_of(&scopes[count - 1 - i]);
        if (i > 0)
            frames[i].line = line_of_call(unit, &scopes[count - i], arena);
    }
    return count > 0 ? count : frames[0].line != NULL;
}

void debug_data_close(struct debug_data *data)
{
    if (!data)
        return;
    for (size_t i = 0; i < data->units.count; i++) {
        free(data->units.items[i].functions.items);
        free(data->units.items[i].function_entries.items);
    }
    free(data->units.items);
    free(data->unit_ranges.items);
    dwarf_end(data->dwarf);
    dwarf_end(data->shared);
    free(data);
}
