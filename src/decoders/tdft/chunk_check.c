#include "decoders/tdft/chunk_check.h"

#include "base/bytes.h"
#include "base/calendar.h"
#include "decoders/tdft/block.h"
#include "layout/blocks.h"

enum {
    /* The counters of two cores differ by far less, and no thread fills a page as quickly. */
    CLOCK_SKEW_NS = 1000,
    /* The compiler may store the arguments of a record this short before its header. */
    SHORT_RECORD_SIZE = 256
};

/* Marks see to it that a writer leaves none. */
static bool has_blank_page(const struct chunk_image *image, size_t used)
{
    static const char blank[RING_PAGE_SIZE];
    for (size_t start = 0, end; start < used; start = end) {
        end = page_end(image->pages, start);
        if (end <= image->bytes.size && memcmp(image->bytes.data + start, blank, end - start) == 0)
            return true;
    }
    return false;
}

/*
 * An event that a signal handler interrupted is older than the handler's, which come before it.
 * But the next event to begin is newer than all of them. On a page from elsewhere it is not.
 */
struct time_check {
    int64_t newest_ns;
    int64_t previous_ns;
    size_t previous_page;
    bool page_began_earlier;
};

static bool time_goes_on(struct time_check *check, int64_t time_ns, size_t page)
{
    bool is_earlier = shifted_ns(time_ns, CLOCK_SKEW_NS) < check->newest_ns;
    if (check->page_began_earlier && is_earlier && time_ns >= check->previous_ns)
        return false;
    check->page_began_earlier =
        is_earlier && (check->page_began_earlier || page != check->previous_page);
    check->newest_ns = time_ns > check->newest_ns ? time_ns : check->newest_ns;
    check->previous_ns = time_ns;
    check->previous_page = page;
    return true;
}

static size_t page_of_ticks(const struct chunk_image *image, const struct record *record)
{
    size_t offset = (size_t)(record->payload.data - 1 - image->bytes.data);
    return (image->pages.place + offset) / RING_PAGE_SIZE;
}

static bool records_follow_each_other(const struct chunk_image *image)
{
    struct chunk_header chunk = *image->header;
    struct slice rest = slice_first(slice_skip(image->bytes, sizeof chunk), chunk.end);
    bool is_cut_short = rest.size < chunk.end;
    struct time_check times = {.newest_ns = INT64_MIN};
    for (struct record record; record_next(&rest, &record);) {
        if (record.header.id == 0)
            return false;
        if (!record_has_time(&record)) {
            chunk_apply_note(&chunk, &record);
            /* Times are compared only on one clock line. */
            if (record.header.id == RECORD_CLOCK)
                times = (struct time_check){.newest_ns = INT64_MIN};
        } else if (!time_goes_on(&times, clock_record_time(&chunk.clock, record.header.ticks),
                                 page_of_ticks(image, &record))) {
            return false;
        }
    }
    return rest.size == 0 || is_cut_short;
}

/* Unless the record that was being written may have reached it. */
static bool last_page_has_its_mark(const struct chunk_image *image, size_t used)
{
    size_t end = page_end(image->pages, used - 1);
    size_t mark = end - PAGE_MARK_SIZE;
    if (end > image->bytes.size || used + SHORT_RECORD_SIZE > mark ||
        load64(image->bytes.data + mark, false) == page_mark(image->header->serial, end))
        return true;
    struct record_header unfinished;
    memcpy(&unfinished, image->bytes.data + used, sizeof unfinished);
    bool is_event = unfinished.id == RECORD_STACKED ||
                    (unfinished.id >= FIRST_TRACEPOINT_ID && unfinished.id < image->id_limit);
    return is_event && used + unfinished.size > mark && used + unfinished.size <= image->pages.size;
}

bool chunk_is_sound(const struct chunk_image *image)
{
    const struct chunk_header *header = image->header;
    size_t used = sizeof *header + header->end;
    if (has_blank_page(image, used) || !records_follow_each_other(image))
        return false;
    if (header->block.checksum == 0)
        return last_page_has_its_mark(image, used);
    return used > image->bytes.size ||
           checksums_agree(header->block.checksum,
                           chunk_seal(image->bytes.data, image->pages, header->end));
}

struct slice sound_metadata(struct slice records)
{
    size_t size = 0;
    struct slice rest = records;
    for (struct record record; record_next(&rest, &record) &&
                               checksums_agree(record.header.ticks, metadata_checksum(&record));)
        size += record.header.size;
    return slice_first(records, size);
}
