#include "views/html/columns.h"

#include "base/json_generator.h"
#include "views/html/scenery.h"

#include <libdeflate.h>

enum {
    NUMBER_COLUMNS = 16,
    COMPRESSION_LEVEL = 6
};

enum column_name {
    COLUMN_SHAPE_TEXTS,  /* a line for each */
    COLUMN_FRAME_TEXTS,  /* likewise */
    COLUMN_STACK_FRAMES, /* for each stack, a count and that many frames */
    /* The rest have a value for each event. */
    COLUMN_STEADY, /* less that of the thread's previous event */
    COLUMN_SKEW,   /* how much further wall time has moved than that */
    COLUMN_KIND,
    COLUMN_SHAPE, /* 0 for a new one, 1 for that of the kind's last event, else 2 + its index */
    COLUMN_STACK, /* 0 for none, else 1 + its index */
    COLUMN_DEPTH, /* less that of the thread's previous event */
    /* Or none, or several: a message's Nth number, less the last of its kind in that column. */
    COLUMN_NUMBERS,
    COLUMN_COUNT = COLUMN_NUMBERS + NUMBER_COLUMNS
};

/* Entries of a dictionary get new numbers as they are used, so those of dropped events go too. */
struct renumbering {
    VECTOR(uint32_t) numbers; /* 1 + the new one, by the old */
    uint32_t count;
};

struct last_of_kind {
    uint32_t shape; /* 1 + its new number */
    uint64_t numbers[NUMBER_COLUMNS];
};

struct encoder {
    const struct excerpt *excerpt;
    struct page page;
    struct sink columns[COLUMN_COUNT];
    struct renumbering kinds, shapes, stacks, frames;
    VECTOR(struct last_of_kind) last;
};

static void put_varint(struct sink *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        sink_char(out, (char)(value | 0x80));
    sink_char(out, (char)value);
}

static void put_difference(struct sink *out, int64_t value)
{
    put_varint(out, value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1);
}

/* True if this is the entry's first use. */
static bool renumber(struct renumbering *renumbering, uint32_t *index)
{
    uint32_t *number = VECTOR_AT(renumbering->numbers, *index);
    bool is_new = *number == 0;
    if (is_new)
        *number = ++renumbering->count;
    *index = *number - 1;
    return is_new;
}

static void put_line(struct sink *out, const struct name *name)
{
    sink_put(out, name_slice(name));
    sink_char(out, '\n');
}

static void gen_kind(const struct page *page, const struct event_kind *kind)
{
    yajl_gen json = page->json;
    const struct tracepoint *tracepoint = kind->tracepoint;
    const struct tdft_definition *definition = tracepoint ? tracepoint->definition : NULL;
    yajl_gen_map_open(json);
    gen_shown_member(page, "label", tracepoint ? tracepoint->label : "lost");
    gen_shown_member(page, "component", tracepoint ? tracepoint->component->name : NULL);
    gen_shown_member(page, "name", definition ? definition->name : NULL);
    gen_text_member(json, "type", definition ? type_name(tracepoint->type) : NULL);
    gen_number_member(json, "level", definition ? (double)definition->level : NAN);
    gen_number_member(json, "isExceptional", definition && type_is_exceptional(tracepoint->type));
    gen_number_member(json, "placement", (double)kind->placement);
    gen_shown_member(page, "call", kind->call);
    gen_array_member(json, "arguments");
    for (size_t i = 0; definition && i < tracepoint->argument_count; i++)
        gen_shown_text(page, tracepoint->arguments[i].name);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void put_stack_frames(struct encoder *encoder, const struct name *stack)
{
    struct sink *out = &encoder->columns[COLUMN_STACK_FRAMES];
    put_varint(out, stack->size / sizeof(uint32_t));
    for (size_t at = 0; at < stack->size; at += sizeof(uint32_t)) {
        uint32_t frame;
        memcpy(&frame, stack->text + at, sizeof frame);
        const struct name *text = encoder->excerpt->stacks.frames.all.items[frame];
        if (renumber(&encoder->frames, &frame))
            put_line(&encoder->columns[COLUMN_FRAME_TEXTS], text);
        put_varint(out, frame);
    }
}

static void put_stack(struct encoder *encoder, const struct excerpted_event *event)
{
    uint32_t stack = event->stack - 1;
    if (event->stack != 0 && renumber(&encoder->stacks, &stack))
        put_stack_frames(encoder, encoder->excerpt->stacks.stacks.all.items[event->stack - 1]);
    put_varint(&encoder->columns[COLUMN_STACK], event->stack == 0 ? 0 : stack + 1);
}

static void put_shape(struct encoder *encoder, const struct excerpted_event *event,
                      struct last_of_kind *last)
{
    uint32_t shape = event->shape;
    struct sink *out = &encoder->columns[COLUMN_SHAPE];
    if (renumber(&encoder->shapes, &shape)) {
        put_line(&encoder->columns[COLUMN_SHAPE_TEXTS],
                 encoder->excerpt->shapes.all.items[event->shape]);
        put_varint(out, 0);
    } else {
        put_varint(out, last->shape == shape + 1 ? 1 : (uint64_t)shape + 2);
    }
    last->shape = shape + 1;
}

static void put_thread(struct encoder *encoder, const struct thread_excerpt *thread)
{
    struct sink *columns = encoder->columns;
    size_t next_number = 0;
    for (size_t i = 0; i < thread->events.count; i++) {
        const struct excerpted_event *event = &thread->events.items[i];
        const struct excerpted_event *previous = i > 0 ? event - 1 : event;
        int64_t step_ns = elapsed_ns(previous->steady_ns, event->steady_ns);
        put_difference(&columns[COLUMN_STEADY], step_ns);
        put_difference(&columns[COLUMN_SKEW],
                       elapsed_ns(step_ns, elapsed_ns(previous->time_ns, event->time_ns)));
        put_difference(&columns[COLUMN_DEPTH], (int64_t)event->depth - (i ? previous->depth : 0));
        uint32_t kind = event->kind;
        if (renumber(&encoder->kinds, &kind))
            gen_kind(&encoder->page, kind_of(encoder->excerpt, event));
        put_varint(&columns[COLUMN_KIND], kind);
        struct last_of_kind *last = VECTOR_AT(encoder->last, kind);
        put_shape(encoder, event, last);
        put_stack(encoder, event);
        for (size_t j = 0; j < event->number_count; j++) {
            uint64_t number = thread->numbers.items[next_number++];
            size_t column = j % NUMBER_COLUMNS;
            put_difference(&columns[COLUMN_NUMBERS + column],
                           (int64_t)number - (int64_t)last->numbers[column]);
            last->numbers[column] = number;
        }
    }
}

static void put_base64(struct sink *out, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            sink_char(out, (char)(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '='));
    }
}

static void put_compressed(struct sink *out, struct slice bytes)
{
    size_t room = libdeflate_zlib_compress_bound(NULL, bytes.size);
    uint8_t *packed = allocate(room, 1);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!compressor)
        out_of_memory();
    size_t size = libdeflate_zlib_compress(compressor, bytes.data, bytes.size, packed, room);
    libdeflate_free_compressor(compressor);
    put_base64(out, packed, size);
    free(packed);
}

static void move_part(struct sink *whole, struct sink *part)
{
    put_varint(whole, sink_size(part));
    sink_put(whole, sink_slice(part));
    sink_free(part);
}

void put_columns(struct sink *out, struct page page, const struct scene *scene,
                 const struct excerpt *excerpt)
{
    yajl_gen json = page.json = json_generator_create();
    struct encoder encoder = {.excerpt = excerpt, .page = page};
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        encoder.columns[i] = sink_growing();
    yajl_gen_map_open(json);
    gen_scenery(&page, scene, excerpt);
    gen_array_member(json, "kinds");
    for (size_t i = 0; i < excerpt->threads.count; i++)
        put_thread(&encoder, &excerpt->threads.items[i]);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);

    struct sink whole = sink_growing();
    struct sink text = sink_growing();
    gen_finish(json, &text);
    move_part(&whole, &text);
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        move_part(&whole, &encoder.columns[i]);
    put_compressed(out, sink_slice(&whole));
    sink_free(&whole);
    free(encoder.kinds.numbers.items);
    free(encoder.shapes.numbers.items);
    free(encoder.stacks.numbers.items);
    free(encoder.frames.numbers.items);
    free(encoder.last.items);
}
