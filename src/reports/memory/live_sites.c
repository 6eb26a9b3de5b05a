#include "reports/memory/live_sites.h"

#include "model/c_library.h"
#include "model/stack.h"

static const char loader[] = "the loader";

static const char *library_of(const struct code_place *place)
{
    if (is_libc_file(place->name.object))
        return "libc";
    if (is_loader_file(place->name.object))
        return loader;
    if (is_in_object(place, "libstdc++.so"))
        return "libstdc++";
    return is_in_object(place, "libc++.so") ? "libc++" : NULL;
}

struct name *site_at(struct heap_blocks *heap, const struct code_place *place)
{
    char buffer[1024];
    struct sink name = sink_over(buffer, sizeof buffer);
    struct frame frame = frame_at(place);
    put_frame(&name, &frame);
    struct name *site = heap_site(heap, sink_slice(&name));
    const char *library = library_of(place);
    ((struct site *)site->record)->library = library;
    /*
     * The probe says at exit what the libraries keep. Two kinds are known even after a kill: the
     * loader hands no block to the program, and stdio hands out no buffer.
     */
    bool is_kept =
        library == loader || (library && slice_contains(sink_slice(&name), "_IO_file_doallocate"));
    return is_kept ? heap_kept_site(heap, site) : site;
}

/* Gives their bytes. */
static double add_rows(const struct heap_blocks *heap, bool is_kept, struct table *table)
{
    size_t first = row_count(table);
    double bytes = 0;
    for (size_t i = 0; i < heap->sites.all.count; i++) {
        const struct name *name = heap->sites.all.items[i];
        const struct site *site = name->record;
        if (site->blocks == 0 || site->is_kept != is_kept)
            continue;
        ADD_ROW(table, TEXT(name->text), NUMBER(site->blocks), NUMBER(site->bytes),
                TEXT(is_kept ? site->library : NULL));
        bytes += (double)site->bytes;
    }
    sort_rows_from(table, first, 2);
    return bytes;
}

static void add_top_site(const struct table *table, size_t own_rows, enum free_record frees,
                         struct section *section)
{
    const struct cell *top = row_at(table, 0);
    const char *remark = "";
    if (own_rows == 0)
        remark = ", and keeps it for its library's own use";
    else if (row_count(table) > own_rows && row_at(table, own_rows)[2].number > top[2].number)
        remark = ", apart from what libraries keep";
    add_finding(section, own_rows > 0 ? HEAP_HOLDER_IMPORTANCE : REMARK,
                "%s %s the most live memory%s: %s bytes in %s block%s.", top[0].text,
                frees != FREES_ALL ? "may hold" : "holds", remark,
                spelled(section, UNIT_COUNT, top[2].number),
                spelled(section, UNIT_COUNT, top[1].number), top[1].number == 1 ? "" : "s");
}

void add_live_sites(const struct heap_blocks *heap, enum free_record frees, bool is_probed,
                    struct section *section)
{
    static const struct column columns[] = {{"site", "Call site", UNIT_TEXT},
                                            {"blocks", "Blocks", UNIT_COUNT},
                                            {"bytes", "Bytes", UNIT_BYTES},
                                            {"kept_by", "Kept by", UNIT_TEXT},
                                            {0}};
    struct table *table = add_table(section, "live",
                                    frees != FREES_ALL ? "With no free in the trace, by call site"
                                                       : "Still live, by call site",
                                    columns);
    table->column_count -= !is_probed;
    add_rows(heap, false, table);
    size_t own_rows = row_count(table);
    double kept_bytes = add_rows(heap, true, table);
    if (frees == FREES_NONE)
        return;
    if (row_count(table) > own_rows)
        add_note(section,
                 "The C and C++ libraries and the loader keep %s of the live bytes for their own "
                 "use. Those sites come last.",
                 spelled(section, UNIT_COUNT, kept_bytes));
    if (row_count(table) > 0)
        add_top_site(table, own_rows, frees, section);
}
