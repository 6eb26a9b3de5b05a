#include "intake/zip_layout.h"

#include "base/bytes.h"

enum {
    SIGNATURE_BYTES = 4,
    END_SIZE = 22,
    END_SEARCH_SIZE = 16384, /* as far back as libarchive looks */
    LOCATOR_SIZE = 20,       /* zip64 puts this before the end record */
    END64_SIZE = 56,
};

#define MEMBER_SIGNATURE "PK\3\4"
#define ENTRY_SIGNATURE "PK\1\2"
#define END_SIGNATURE "PK\5\6"
#define LOCATOR_SIGNATURE "PK\6\7"
#define SPLIT_SIGNATURE "PK\7\10"

static bool is_at(const char *bytes, const char *signature)
{
    return memcmp(bytes, signature, SIGNATURE_BYTES) == 0;
}

bool is_zip(struct slice start)
{
    return start.size >= SIGNATURE_BYTES &&
           (is_at(start.data, MEMBER_SIGNATURE) || is_at(start.data, END_SIGNATURE) ||
            is_at(start.data, SPLIT_SIGNATURE));
}

/* `tail` starts at `offset`, and has an end record at `at`. */
static bool knows_own_place(struct slice tail, uint64_t offset, size_t at)
{
    const char *end = tail.data + at;
    if (at >= LOCATOR_SIZE && is_at(end - LOCATOR_SIZE, LOCATOR_SIGNATURE))
        return load64(end - LOCATOR_SIZE + 8, false) + END64_SIZE + LOCATOR_SIZE == offset + at;
    uint64_t directory_size = load32(end + 12, false);
    return load32(end + 16, false) + directory_size == offset + at;
}

bool zip_has_directory(struct stream *zip)
{
    if (!zip->file || zip->file->size <= END_SIZE)
        return false;
    uint64_t offset = zip->file->size > END_SEARCH_SIZE ? zip->file->size - END_SEARCH_SIZE : 0;
    stream_seek(zip, offset);
    struct slice tail = stream_peek(zip, END_SEARCH_SIZE);
    size_t after = tail.size;
    while (after >= END_SIZE && !is_at(tail.data + after - END_SIZE, END_SIGNATURE))
        after--;
    bool has_directory = after >= END_SIZE && knows_own_place(tail, offset, after - END_SIZE);
    stream_seek(zip, 0);
    return has_directory;
}

bool zip_find_member(struct stream *zip, size_t *listed)
{
    for (struct slice next; (next = stream_peek(zip, SIGNATURE_BYTES)).size >= SIGNATURE_BYTES;) {
        if (is_at(next.data, MEMBER_SIGNATURE))
            return true;
        *listed += is_at(next.data, ENTRY_SIGNATURE);
        const char *candidate = memchr(next.data + 1, 'P', next.size - 1);
        stream_advance(zip, candidate ? (size_t)(candidate - next.data) : next.size);
    }
    return false;
}
