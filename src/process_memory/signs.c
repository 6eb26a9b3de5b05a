#include "process_memory/signs.h"

#include "base/bytes.h"
#include "base/pages.h"
#include "decoders/openj9/header.h"
#include "layout/format.h"

enum {
    ARENA_SIZE = 64 << 20,
    WINDOW_SIZE = 128 << 10,
    SMALLEST_ENGINE = 256,
    ENGINE_LIMIT = 1 << 12,
    BUFFER_LIMIT = 1 << 18,
    RING_LIMIT = 16,
};

static struct sign sign_of_tag(const struct address_space *space, const char *bytes)
{
    static const struct {
        const char *name;
        enum sign_kind kind;
        uint32_t least;
        uint32_t most;
    } tags[] = {
        {"UTGD", SIGN_ENGINE, SMALLEST_ENGINE, ENGINE_SIZE_LIMIT},
        {"UTTB", SIGN_BUFFER, SMALLEST_BUFFER_HEAD + SMALLEST_RECORD,
         LARGEST_BUFFER_HEAD + LARGEST_RECORD},
        {"UTCF", SIGN_OPTION, TRC_TAG_SIZE, JVM_TEXT_LIMIT},
    };
    uint32_t size = load32(bytes + 4, space->big_endian);
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        if (memcmp(bytes, tags[i].name, 4) == 0 && size >= tags[i].least && size <= tags[i].most &&
            load32(bytes + 8, space->big_endian) == TRC_VERSION)
            return (struct sign){.kind = tags[i].kind, .size = size};
    }
    return (struct sign){0};
}

static struct sign sign_of_ring(const char *bytes, uint64_t address)
{
    struct segment_header header = {0};
    memcpy(&header, bytes, SIGN_SIZE);
    if (address % SMALLEST_PAGE != 0 || header.kind != SEGMENT_RECORDER ||
        memcmp(header.magic, SEGMENT_MAGIC, sizeof header.magic) != 0)
        return (struct sign){0};
    return (struct sign){.kind = SIGN_RING, .size = header.length};
}

static struct sign sign_in(const struct address_space *space, const char *bytes, uint64_t address)
{
    if (bytes[0] == 'U')
        return sign_of_tag(space, bytes);
    if (bytes[0] == SEGMENT_MAGIC[0])
        return sign_of_ring(bytes, address);
    bool is_text = memcmp(bytes, "JRE ", 4) == 0 || (bytes[0] == '-' && ascii_is_word(bytes[1]));
    return (struct sign){.kind = is_text ? SIGN_TEXT : SIGN_NONE};
}

struct sign next_sign(const struct address_space *space, struct slice bytes, uint64_t address,
                      size_t *at)
{
    static const bool may_begin[256] = {['U'] = true, ['J'] = true, ['-'] = true, [0x89] = true};
    const size_t step = space->pointer_size;
    size_t place = *at;
    for (; place + SIGN_SIZE <= bytes.size; place += step) {
        if (!may_begin[(uint8_t)bytes.data[place]])
            continue;
        struct sign sign = sign_in(space, bytes.data + place, address + place);
        if (sign.kind != SIGN_NONE) {
            sign.address = address + place;
            *at = place + step;
            return sign;
        }
    }
    *at = place;
    return (struct sign){0};
}

struct sign sign_at(struct address_space *space, uint64_t address)
{
    char bytes[SIGN_SIZE];
    if (address == 0 || !space_read_all(space, address, bytes, sizeof bytes))
        return (struct sign){0};
    struct sign sign = sign_in(space, bytes, address);
    sign.address = address;
    return sign;
}

static void note_sign(struct search *search, struct sign sign)
{
    if (sign.kind == SIGN_ENGINE && search->engines.count < ENGINE_LIMIT)
        VECTOR_APPEND(search->engines, sign);
    else if (sign.kind == SIGN_BUFFER && search->buffers.count < BUFFER_LIMIT)
        VECTOR_APPEND(search->buffers, sign);
    else if (sign.kind == SIGN_RING && search->rings.count < RING_LIMIT)
        VECTOR_APPEND(search->rings, sign);
}

/* Returns how many bytes it read. */
static uint64_t search_region(struct search *search, struct address_space *space,
                              struct range region, char *window)
{
    const size_t step = space->pointer_size;
    uint64_t searched = 0;
    for (struct range data; range_size(data = space->next_data(space, region)) > 0;) {
        /* A sign at the last place needs some bytes of the next window. */
        size_t size = range_size(data) < WINDOW_SIZE ? (size_t)range_size(data) : WINDOW_SIZE;
        uint64_t start = data.start - data.start % step;
        struct slice bytes = {window, space->read(space, start, window, size + SIGN_SIZE - 1)};
        size_t at = 0;
        for (struct sign sign; (sign = next_sign(space, bytes, start, &at)).kind != SIGN_NONE;)
            note_sign(search, sign);
        searched += size;
        region.start = data.start + size;
    }
    return searched;
}

void search_regions(struct search *search, struct address_space *space, enum region_class class,
                    uint64_t limit)
{
    char *window = reallocate(NULL, WINDOW_SIZE + SIGN_SIZE);
    uint64_t searched = 0;
    for (size_t i = 0; i < space->regions.count && searched < limit; i++) {
        struct range region = space->regions.items[i];
        if (class == (range_size(region) <= ARENA_SIZE ? SMALL_REGIONS : LARGE_REGIONS))
            searched += search_region(search, space, region, window);
    }
    free(window);
}

void search_free(struct search *search)
{
    free(search->engines.items);
    free(search->buffers.items);
    free(search->rings.items);
    *search = (struct search){0};
}
