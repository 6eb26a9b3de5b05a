/*
 * A tag can survive in freed memory or in a copy, so each candidate is checked, and they compete.
 */
#include "process_memory/jvm_engine.h"

#include "base/bytes.h"
#include "base/text_search.h"
#include "decoders/openj9/header.h"
#include "process_memory/address_set.h"

enum {
    KNOWN_ENGINE_SIZE = 520,
    BRIEF_SEARCH_SIZE = 1 << 30,
    /* For all candidates together. */
    STEP_LIMIT = 1 << 19,
    OPTION_COUNT_LIMIT = 4096,
    USUAL_RECORD_UNIT = 1024,
};

/* Offsets in the global block. 0 is one that is not known. */
struct engine_layout {
    size_t record_size;
    size_t generations;
    size_t startup_options;
    size_t service;
    size_t definition_folders;
    size_t newest_buffer;
    size_t first_option;
    size_t has_shut_down;
    size_t has_rings;
    size_t buffer_count;
};

static const struct engine_layout layout_64 = {52, 60, 152, 160, 208, 240, 336, 372, 400, 404};
static const struct engine_layout layout_32 = {44, 52, 136, 140, 164, 180, 232, 252, 268, 272};

struct finder {
    struct address_space *space;
    size_t steps;
};

struct candidate {
    struct jvm_engine engine;
    struct engine_layout layout;
    uint8_t block[ENGINE_SIZE_LIMIT];
};

bool is_plausible_date(uint64_t ms)
{
    const uint64_t year_2000 = 946684800000;
    const uint64_t year_2200 = 7258118400000;
    return ms >= year_2000 && ms < year_2200;
}

static uint64_t field(const struct finder *finder, const struct candidate *candidate, size_t offset,
                      size_t size)
{
    return offset ? load_unsigned(candidate->block + offset, size, finder->space->big_endian) : 0;
}

static uint64_t pointer_field(const struct finder *finder, const struct candidate *candidate,
                              size_t offset)
{
    return field(finder, candidate, offset, finder->space->pointer_size);
}

static struct sign step_to(struct finder *finder, uint64_t address)
{
    return address != 0 && ++finder->steps <= STEP_LIMIT ? sign_at(finder->space, address)
                                                         : (struct sign){0};
}

static bool read_pointer(const struct finder *finder, uint64_t address, uint64_t *value)
{
    uint8_t bytes[8];
    struct address_space *space = finder->space;
    if (!space_read_all(space, address, bytes, space->pointer_size))
        return false;
    *value = load_unsigned(bytes, space->pointer_size, space->big_endian);
    return true;
}

/* Keeps what came before a cycle, a bad tag or absent memory. */
static void walk_buffers(struct finder *finder, uint64_t address, struct jvm_engine *engine)
{
    const size_t link = TRC_TAG_SIZE + 2 * (size_t)finder->space->pointer_size;
    struct address_set seen = {0};
    engine->buffers.count = 0;
    engine->buffer_size = (uint32_t)step_to(finder, address).size;
    while (address != 0) {
        struct sign sign = step_to(finder, address);
        if (sign.kind != SIGN_BUFFER || sign.size != engine->buffer_size ||
            !address_set_add(&seen, address))
            break;
        VECTOR_APPEND(engine->buffers, address);
        if (!read_pointer(finder, address + link, &address))
            break;
    }
    engine->has_whole_list = address == 0;
    address_set_free(&seen);
}

static bool record_fits_buffer(uint32_t record_size, uint32_t buffer_size)
{
    return record_size >= SMALLEST_RECORD && record_size < buffer_size &&
           buffer_size - record_size >= SMALLEST_BUFFER_HEAD &&
           buffer_size - record_size <= LARGEST_BUFFER_HEAD;
}

/* -Xtrace takes the size in kilobytes, so what is left over is the head. */
static uint32_t infer_record_size(const struct address_space *space, uint32_t buffer_size)
{
    uint32_t rounded = buffer_size - buffer_size % USUAL_RECORD_UNIT;
    if (record_fits_buffer(rounded, buffer_size))
        return rounded;
    return buffer_size - (space->pointer_size == 8 ? 104 : 72);
}

static bool starts_with(const struct finder *finder, uint64_t address, const char *prefix)
{
    char start[8];
    size_t size = strlen(prefix);
    return space_read_all(finder->space, address, start, size) && memcmp(start, prefix, size) == 0;
}

/* The version stays the same when fields move, so another build's are known by their targets. */
static void infer_layout(struct finder *finder, struct candidate *candidate, size_t size)
{
    const size_t step = finder->space->pointer_size;
    struct engine_layout *layout = &candidate->layout;
    *layout = (struct engine_layout){0};
    size_t longest = 0;
    for (size_t offset = TRC_TAG_SIZE; offset + step <= size; offset += step) {
        uint64_t target = pointer_field(finder, candidate, offset);
        enum sign_kind kind = step_to(finder, target).kind;
        if (kind == SIGN_BUFFER) {
            walk_buffers(finder, target, &candidate->engine);
            if (candidate->engine.buffers.count > longest) {
                longest = candidate->engine.buffers.count;
                layout->newest_buffer = offset;
            }
        } else if (kind == SIGN_OPTION && !layout->first_option) {
            layout->first_option = offset;
        } else if (kind == SIGN_TEXT && !layout->service && starts_with(finder, target, "JRE ")) {
            layout->service = offset;
        } else if (kind == SIGN_TEXT && !layout->startup_options &&
                   starts_with(finder, target, "-")) {
            layout->startup_options = offset;
        }
    }
}

/* With a cut-short core, the list may lead nowhere in a block that is sound. */
static bool follow_layout(struct finder *finder, struct candidate *candidate)
{
    const struct engine_layout *layout = &candidate->layout;
    struct jvm_engine *engine = &candidate->engine;
    walk_buffers(finder, pointer_field(finder, candidate, layout->newest_buffer), engine);
    engine->record_size = (uint32_t)field(finder, candidate, layout->record_size, 4);
    if (engine->buffers.count == 0) {
        uint64_t option = pointer_field(finder, candidate, layout->first_option);
        engine->buffer_size = 0;
        return step_to(finder, option).kind == SIGN_OPTION;
    }
    if (!layout->record_size)
        engine->record_size = infer_record_size(finder->space, engine->buffer_size);
    return record_fits_buffer(engine->record_size, engine->buffer_size);
}

static bool examine(struct finder *finder, struct sign sign, struct candidate *candidate)
{
    struct address_space *space = finder->space;
    struct jvm_engine *engine = &candidate->engine;
    const size_t clock = TRC_TAG_SIZE + 2 * (size_t)space->pointer_size;
    if (!space_read_all(space, sign.address, candidate->block, (size_t)sign.size))
        return false;
    engine->address = sign.address;
    engine->start_ticks = field(finder, candidate, clock, 8);
    engine->start_ms = field(finder, candidate, clock + 8, 8);
    if (!is_plausible_date(engine->start_ms))
        return false;
    candidate->layout = space->pointer_size == 8 ? layout_64 : layout_32;
    bool may_be_known = space->pointer_size == 8 ? sign.size == KNOWN_ENGINE_SIZE
                                                 : sign.size > layout_32.buffer_count + 4;
    if (!may_be_known || !follow_layout(finder, candidate)) {
        infer_layout(finder, candidate, (size_t)sign.size);
        if (!follow_layout(finder, candidate))
            return false;
    }
    engine->has_shut_down = field(finder, candidate, candidate->layout.has_shut_down, 4) != 0;
    return true;
}

/* A copy of the block has the same start, and at most as many buffers. */
static bool is_better(const struct jvm_engine *a, const struct jvm_engine *b)
{
    int order = COMPARE(a->address != 0, b->address != 0);
    order = order ? order : COMPARE(a->buffers.count > 0, b->buffers.count > 0);
    order = order ? order : COMPARE(b->has_shut_down, a->has_shut_down);
    if (order == 0 && a->start_ms == b->start_ms)
        order = COMPARE(a->buffers.count, b->buffers.count);
    order = order ? order : COMPARE(b->missing_buffers > 0, a->missing_buffers > 0);
    order = order ? order : COMPARE(a->has_whole_list, b->has_whole_list);
    return order ? order > 0 : a->start_ms > b->start_ms;
}

static void choose(struct address_space *space, const sign_list *signs, struct candidate *best)
{
    struct finder finder = {space, 0};
    for (size_t i = 0; i < signs->count; i++) {
        struct candidate candidate = {0};
        struct jvm_engine *engine = &candidate.engine;
        bool is_usable = examine(&finder, signs->items[i], &candidate);
        size_t counted = field(&finder, &candidate, candidate.layout.buffer_count, 4);
        if (counted > engine->buffers.count && counted < STEP_LIMIT)
            engine->missing_buffers = counted - engine->buffers.count;
        if (is_usable && is_better(engine, &best->engine)) {
            jvm_engine_free(&best->engine);
            *best = candidate;
        } else {
            jvm_engine_free(engine);
        }
    }
}

/* By a majority's vote, in one pass. */
static uint32_t usual_size(const sign_list *buffers)
{
    uint64_t size = 0;
    size_t lead = 0;
    for (size_t i = 0; i < buffers->count; i++) {
        size = lead == 0 ? buffers->items[i].size : size;
        lead = buffers->items[i].size == size ? lead + 1 : lead - 1;
    }
    return (uint32_t)size;
}

/* For those that the list does not reach. */
static void add_buffers_by_tag(struct jvm_engine *engine, const struct address_space *space,
                               const sign_list *buffers)
{
    if (engine->buffers.count == 0) {
        engine->buffer_size = usual_size(buffers);
        if (!record_fits_buffer(engine->record_size, engine->buffer_size))
            engine->record_size = infer_record_size(space, engine->buffer_size);
    }
    struct address_set seen = {0};
    for (size_t i = 0; i < engine->buffers.count; i++)
        address_set_add(&seen, engine->buffers.items[i]);
    for (size_t i = 0; i < buffers->count; i++) {
        struct sign sign = buffers->items[i];
        if (sign.size != engine->buffer_size || !address_set_add(&seen, sign.address))
            continue;
        VECTOR_APPEND(engine->buffers, sign.address);
        engine->missing_buffers -= engine->missing_buffers > 0;
    }
    address_set_free(&seen);
}

static const char *keep_text(struct jvm_engine *engine, struct sink *text)
{
    const char *copy = arena_copy(&engine->arena, sink_slice(text));
    sink_free(text);
    return copy;
}

static const char *text_field(struct finder *finder, struct candidate *candidate, size_t offset)
{
    struct sink text = sink_growing();
    space_read_text(finder->space, pointer_field(finder, candidate, offset), JVM_TEXT_LIMIT, &text);
    return keep_text(&candidate->engine, &text);
}

static const char *read_trace_options(struct finder *finder, struct candidate *candidate)
{
    struct sink lines = sink_growing();
    struct address_set seen = {0};
    uint64_t address = pointer_field(finder, candidate, candidate->layout.first_option);
    for (size_t i = 0; i < OPTION_COUNT_LIMIT && sink_size(&lines) < JVM_TEXT_LIMIT; i++) {
        struct sign sign = step_to(finder, address);
        uint64_t link = address + TRC_TAG_SIZE;
        if (sign.kind != SIGN_OPTION || !address_set_add(&seen, address) ||
            !space_read_text(finder->space, link + finder->space->pointer_size, (size_t)sign.size,
                             &lines))
            break;
        sink_char(&lines, '\n');
        if (!read_pointer(finder, link, &address))
            break;
    }
    address_set_free(&seen);
    return keep_text(&candidate->engine, &lines);
}

static void read_description(struct address_space *space, struct candidate *candidate)
{
    struct finder finder = {space, 0};
    const struct engine_layout *layout = &candidate->layout;
    struct jvm_engine *engine = &candidate->engine;
    engine->generations = (uint32_t)field(&finder, candidate, layout->generations, 4);
    engine->service = text_field(&finder, candidate, layout->service);
    engine->startup_options = text_field(&finder, candidate, layout->startup_options);
    engine->definition_folders = text_field(&finder, candidate, layout->definition_folders);
    engine->trace_options = read_trace_options(&finder, candidate);
    engine->queues_buffers = layout->has_rings
                                 ? field(&finder, candidate, layout->has_rings, 4) == 0
                                 : has_line_starting(slice_of(engine->trace_options), "output=");
}

static bool is_sound(const struct jvm_engine *engine)
{
    return engine->has_whole_list && engine->buffers.count > 0 && !engine->has_shut_down;
}

bool find_jvm_engine(struct jvm_engine *engine, struct address_space *space, struct search *search,
                     enum search_depth depth)
{
    struct candidate best = {0};
    search_regions(search, space, SMALL_REGIONS,
                   depth == SEARCH_BRIEFLY ? BRIEF_SEARCH_SIZE : UINT64_MAX);
    choose(space, &search->engines, &best);
    if (!is_sound(&best.engine) && depth == SEARCH_UNTIL_FOUND) {
        search_regions(search, space, LARGE_REGIONS, UINT64_MAX);
        choose(space, &search->engines, &best);
    }
    if (!is_sound(&best.engine) || best.engine.missing_buffers > 0)
        add_buffers_by_tag(&best.engine, space, &search->buffers);
    read_description(space, &best);
    *engine = best.engine;
    return engine->buffers.count > 0;
}

void jvm_engine_free(struct jvm_engine *engine)
{
    free(engine->buffers.items);
    arena_free(&engine->arena);
    *engine = (struct jvm_engine){0};
}
