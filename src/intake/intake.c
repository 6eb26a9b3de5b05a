#include "intake/intake.h"

#include "base/io.h"
#include "decoders/openj9/trc.h"
#include "decoders/tdft/tdft.h"
#include "defs/catalog.h"
#include "input/memory_input.h"
#include "intake/formats.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_wanted(struct slice start)
{
    struct input *input = memory_input("", start);
    struct log silent = {0};
    input->log = &silent;
    bool wanted = is_known_format(input);
    input_close(input);
    return wanted;
}

static bool take_members(struct trace *trace, const char *path)
{
    struct archive *archive = archive_read_new();
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_gzip(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_raw(archive);
    struct archive_entry *entry;
    bool is_taken = false;
    bool is_open = archive_read_open_filename(archive, path, 65536) == ARCHIVE_OK;
    while (is_open && archive_read_next_header(archive, &entry) == ARCHIVE_OK) {
        struct sink bytes = sink_growing();
        char block[65536];
        for (la_ssize_t got; (got = archive_read_data(archive, block, sizeof block)) > 0;) {
            sink_put(&bytes, (struct slice){block, (size_t)got});
            if (!is_wanted(sink_slice(&bytes))) {
                sink_rewind(&bytes, 0);
                break;
            }
        }
        struct sink name = sink_growing();
        sink_text(&name, path);
        if (archive_format(archive) != ARCHIVE_FORMAT_RAW)
            sink_printf(&name, "/%s", archive_entry_pathname(entry));
        void *pages;
        struct input *input =
            sink_size(&bytes) ? blank_input(sink_string(&name), sink_size(&bytes), &pages) : NULL;
        if (input) {
            memcpy(pages, bytes.begin, input->size);
            is_taken |= add_by_content(trace, input);
        }
        sink_free(&name);
        sink_free(&bytes);
    }
    archive_read_free(archive);
    return is_taken;
}

bool take_path(struct trace *trace, const char *path)
{
    struct stat status;
    char start[SIGNATURE_SIZE] = {0};
    if (stat(path, &status) != 0 || !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)))
        return trace_add_file(trace, path);
    path_list paths = {0};
    find_files(path, (const char *const[]){"", NULL}, 64, &paths);
    bool is_taken = false;
    for (size_t i = 0; i < paths.count; i++) {
        int fd = open(paths.items[i], O_RDONLY | O_CLOEXEC);
        bool is_trace = read_at(fd, start, sizeof start, 0) == sizeof start &&
                        (tdft_decoder.recognises(start) || trc_decoder.recognises(start));
        close(fd);
        is_taken |=
            is_trace ? trace_add_file(trace, paths.items[i]) : take_members(trace, paths.items[i]);
    }
    path_list_free(&paths);
    return is_taken || trace_add_file(trace, path);
}
