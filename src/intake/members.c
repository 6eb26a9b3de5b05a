#include "intake/members.h"

#include "intake/zip_layout.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

enum {
    TAR_HEADER_SIZE = 512,
    TAR_CHECKSUM_OFFSET = 148,
    TAR_CHECKSUM_SIZE = 8,
    TAR_MAGIC_OFFSET = 257,
    RESTART_LIMIT = 100,
};

enum method {
    TAR,
    ZIP_BY_DIRECTORY,
    ZIP_IN_ORDER,
};

struct walk {
    struct stream *stream;
    member_visitor *visit;
    void *context;
    bool is_stopped;
    size_t seen;
    struct archive_fault fault;

    /* Of the present run of libarchive, which gives up at some kinds of damage. */
    enum method method;
    struct archive *archive;
    uint64_t start;
    uint64_t done; /* the offset up to which all members have been visited */
    bool has_met_end;
};

/* libarchive gives a member in blocks, which have holes between them if it is sparse. */
struct content {
    struct walk *walk;
    uint64_t position;
    uint64_t block_offset;
    struct slice block;
    int status; /* that came with the block */
};

/* The oldest format has only its checksum to go by. */
static bool is_tar(struct slice start)
{
    if (start.size < TAR_HEADER_SIZE)
        return false;
    char stored[TAR_CHECKSUM_SIZE + 1] = {0};
    memcpy(stored, start.data + TAR_CHECKSUM_OFFSET, TAR_CHECKSUM_SIZE);
    unsigned long sum = 0;
    for (size_t i = 0; i < TAR_HEADER_SIZE; i++)
        sum += i - TAR_CHECKSUM_OFFSET < TAR_CHECKSUM_SIZE ? ' ' : (uint8_t)start.data[i];
    return strtoul(stored, NULL, 8) == sum ||
           slice_starts_with(slice_skip(start, TAR_MAGIC_OFFSET), "ustar");
}

bool is_archive(struct slice start)
{
    return is_zip(start) || is_tar(start);
}

static la_ssize_t on_read(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct walk *walk = context;
    struct slice next = stream_peek(walk->stream, 1);
    stream_advance(walk->stream, next.size);
    walk->has_met_end = next.size == 0;
    *bytes = next.data;
    return (la_ssize_t)next.size;
}

static la_int64_t on_skip(struct archive *archive, void *context, la_int64_t size)
{
    (void)archive;
    struct stream *stream = ((struct walk *)context)->stream;
    uint64_t from = stream_position(stream);
    stream_seek(stream, from + (uint64_t)size);
    return (la_int64_t)(stream_position(stream) - from);
}

static la_int64_t on_seek(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    struct stream *stream = ((struct walk *)context)->stream;
    uint64_t base = whence == SEEK_END ? stream->file->size : stream_position(stream);
    stream_seek(stream, (whence == SEEK_SET ? 0 : base) + (uint64_t)offset);
    return (la_int64_t)stream_position(stream);
}

static void fail_content(struct stream *stream, const struct walk *walk)
{
    const char *error = archive_error_string(walk->archive);
    if (slice_contains(slice_of(error), "unsupported"))
        stream_fail(stream, FAULT_REFUSED, error);
    else if (walk->has_met_end && walk->method != ZIP_BY_DIRECTORY)
        stream_fail(stream, FAULT_CUT, "the archive is cut short here");
    else
        stream_fail(stream, FAULT_GARBLED, "its data in the archive is garbled");
}

static void read_block(struct content *content)
{
    const void *bytes = NULL;
    size_t size = 0;
    la_int64_t offset = 0;
    content->status = archive_read_data_block(content->walk->archive, &bytes, &size, &offset);
    /* A wrong checksum is told with the last block. */
    bool has_block = content->status != ARCHIVE_FATAL && bytes;
    content->block = has_block ? (struct slice){bytes, size} : slice_of("");
    content->block_offset = content->status != ARCHIVE_FATAL && offset > 0 ? (uint64_t)offset : 0;
}

static size_t pull_content(struct stream *stream, char *bytes, size_t size)
{
    struct content *content = stream->source;
    while (content->block.size == 0 && content->status == ARCHIVE_OK)
        read_block(content);
    if (content->position < content->block_offset) {
        uint64_t hole = content->block_offset - content->position;
        size = hole < size ? (size_t)hole : size;
        memset(bytes, 0, size);
    } else {
        size = slice_first(content->block, size).size;
        memcpy(bytes, content->block.data, size);
        content->block = slice_skip(content->block, size);
    }
    content->position += size;
    if (size == 0 && content->status != ARCHIVE_EOF)
        fail_content(stream, content->walk);
    return size;
}

static void note_fault(struct walk *walk, enum fault kind, const char *reason)
{
    if (walk->fault.kind == FAULT_NONE)
        walk->fault = (struct archive_fault){kind, reason};
}

static void note_lost_place(struct walk *walk)
{
    if (walk->has_met_end && walk->method != ZIP_BY_DIRECTORY)
        note_fault(walk, FAULT_CUT, "the archive is cut short");
    else
        note_fault(walk, FAULT_GARBLED, "a header is garbled, so a member may be missing");
}

static char *path_of(const struct walk *walk, struct archive_entry *entry)
{
    char numbered[32];
    snprintf(numbered, sizeof numbered, "member-%zu", walk->seen);
    const char *stored = archive_entry_pathname(entry);
    char *path = duplicate(slice_of(stored && *stored ? stored : numbered));
    for (char *at = path; walk->method != TAR && (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

/* False if what follows cannot be found from here. */
static bool visit_entry(struct walk *walk, struct archive_entry *entry)
{
    walk->seen++;
    walk->done = walk->start + (uint64_t)archive_filter_bytes(walk->archive, 0);
    struct content content = {.walk = walk, .status = ARCHIVE_OK};
    char *path = path_of(walk, entry);
    struct member member = {
        .path = path,
        .is_file = archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry),
        .is_encrypted = archive_entry_is_encrypted(entry),
        .content = expanded_stream(pull_content, &content, walk->stream->allowance),
    };
    walk->is_stopped = !walk->visit(walk->context, &member);
    /* Its end is found only by expanding it, which has to count against the allowance. */
    if (!walk->is_stopped && !archive_entry_size_is_set(entry) && !member.is_encrypted)
        stream_seek(&member.content, UINT64_MAX);
    stream_close(&member.content);
    free(path);

    if (!may_expand(walk->stream->allowance)) {
        note_fault(walk, FAULT_REFUSED, EXPANSION_REFUSAL);
        walk->is_stopped = true;
    }
    if (walk->is_stopped)
        return false;
    if (archive_read_data_skip(walk->archive) < ARCHIVE_WARN) {
        if (!member.is_encrypted)
            note_lost_place(walk);
        return false;
    }
    walk->done = walk->start + (uint64_t)archive_filter_bytes(walk->archive, 0);
    return true;
}

static bool open_archive(struct walk *walk)
{
    struct archive *archive = walk->archive = archive_read_new();
    if (!archive)
        out_of_memory();
    if (walk->method == TAR) {
        archive_read_support_format_tar(archive);
        /* Else zeros after a garbled header would pass for the end. */
        archive_read_set_format_option(archive, "tar", "read_concatenated_archives", "1");
    } else if (walk->method == ZIP_BY_DIRECTORY) {
        archive_read_support_format_zip_seekable(archive);
        archive_read_set_seek_callback(archive, on_seek);
    } else {
        archive_read_support_format_zip_streamable(archive);
    }
    return archive_read_open2(archive, walk, NULL, on_read, on_skip, NULL) == ARCHIVE_OK;
}

/* True if it came to the archive's proper end. */
static bool run(struct walk *walk, enum method method)
{
    walk->method = method;
    walk->start = walk->done = stream_position(walk->stream);
    walk->has_met_end = false;
    int status = open_archive(walk) ? ARCHIVE_OK : ARCHIVE_FATAL;
    while (status != ARCHIVE_EOF && status != ARCHIVE_FATAL) {
        struct archive_entry *entry;
        status = archive_read_next_header(walk->archive, &entry);
        if (status == ARCHIVE_RETRY || status == ARCHIVE_FAILED)
            note_lost_place(walk);
        else if (status >= ARCHIVE_WARN && status != ARCHIVE_EOF && !visit_entry(walk, entry))
            break;
    }
    if (status == ARCHIVE_FATAL)
        note_lost_place(walk);
    archive_read_free(walk->archive);
    return status == ARCHIVE_EOF;
}

static void walk_zip(struct walk *walk)
{
    if (zip_has_directory(walk->stream) && run(walk, ZIP_BY_DIRECTORY))
        return;
    size_t listed = 0;
    stream_seek(walk->stream, walk->done);
    for (int runs = 0; !walk->is_stopped && zip_find_member(walk->stream, &listed); runs++) {
        if (runs == RESTART_LIMIT) {
            walk->fault = (struct archive_fault){
                FAULT_REFUSED, "it is damaged in over 100 places, and the rest is not read"};
            return;
        }
        run(walk, ZIP_IN_ORDER);
        stream_seek(walk->stream, walk->done > walk->start ? walk->done : walk->start + 1);
    }
    /* In order, libarchive passes a garbled signature without a word. */
    if (listed > walk->seen)
        note_fault(walk, FAULT_GARBLED, "a header is garbled, so a member is missing");
}

struct archive_fault visit_members(struct stream *archive, member_visitor *visit, void *context)
{
    /* libarchive drops a name that the locale cannot spell. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t usual = uselocale(utf8);
    struct walk walk = {archive, visit, context, .fault.kind = FAULT_NONE};
    struct slice start = stream_peek(archive, TAR_HEADER_SIZE);
    if (is_zip(start) || !is_tar(start))
        walk_zip(&walk);
    else
        run(&walk, TAR);
    uselocale(usual);
    if (utf8)
        freelocale(utf8);
    return walk.fault;
}
