#include "intake/manifest.h"

#include "base/escape.h"
#include "base/units.h"

enum {
    KIND_WIDTH = 20,
    BYTES_WIDTH = 10,
};

size_t tally_total(const struct file_tally *tally)
{
    size_t total = 0;
    for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
        total += tally->counts[kind];
    return total;
}

void put_tally(struct sink *out, const struct file_tally *tally)
{
    const char *separator = "";
    for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        if (tally->counts[kind] == 0)
            continue;
        sink_text(out, separator);
        put_grouped(out, tally->counts[kind]);
        sink_printf(out, " %s%s", kind_name(kind), tally->counts[kind] == 1 ? "" : "s");
        separator = ", ";
    }
}

static void put_file(struct sink *out, const struct taken_file *file)
{
    sink_printf(out, "%-*s", KIND_WIDTH, kind_name(file->kind));
    size_t start = sink_size(out);
    put_byte_size(out, (double)file->size);
    sink_pad_left(out, start, BYTES_WIDTH, ' ');
    sink_text(out, "  ");
    escape_for_terminal(out, slice_of(file->name));
    if (file->original) {
        sink_text(out, " (a copy of ");
        escape_for_terminal(out, slice_of(file->original));
        sink_char(out, ')');
    }
    sink_text(out, file->is_damaged ? " (damaged)\n" : "\n");
}

void put_manifest(struct sink *out, const struct manifest *manifest)
{
    sink_printf(out, "%-*s%*s  File\n", KIND_WIDTH, "Taken", BYTES_WIDTH, "Size");
    for (size_t i = 0; i < manifest->files.count; i++)
        put_file(out, &manifest->files.items[i]);
    if (tally_total(&manifest->passed_over) > 0) {
        sink_text(out, "Passed over: ");
        put_tally(out, &manifest->passed_over);
        sink_char(out, '\n');
    }
}

void manifest_free(struct manifest *manifest)
{
    free(manifest->files.items);
    *manifest = (struct manifest){0};
}
