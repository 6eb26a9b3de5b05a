/* One decoder at work on bytes in memory. */
#ifndef TDFT_TESTS_UNIT_DECODING_H
#define TDFT_TESTS_UNIT_DECODING_H

#include "unit.h"

#include "decoders/decoder.h"
#include "input/memory_input.h"

struct decoding {
    const struct decoder *decoder;
    struct model model;
    struct log log;
    struct input *input;
    void *state;
    bool is_readable;
};

static inline void decoding_open(struct decoding *decoding, const struct decoder *decoder,
                                 struct slice bytes)
{
    *decoding = (struct decoding){decoder, .model.has_given_definitions = true,
                                  .input = memory_input("memory", bytes)};
    decoding->input->log = &decoding->log;
    decoding->input->index = model_add_file(&decoding->model, decoding->input->name);
    decoding->state = decoder->create(&decoding->model);
    decoding->is_readable = decoder->add(decoding->state, decoding->input);
    decoder->finish(decoding->state);
}

static inline void decoding_close(struct decoding *decoding)
{
    decoding->decoder->release(decoding->state);
    model_free(&decoding->model);
    input_close(decoding->input);
}

/* Adds the payloads of a part's events, with "?" for a loss, and checks them against its times. */
static inline void put_part(struct sink *out, struct strand *strand, size_t part)
{
    struct part_times times = strand->type->times(strand, part);
    void *reader = strand->type->open(strand, part, part + 1);
    for (struct event event = {0}; strand->type->next(reader, &event);) {
        assert_true(period_holds(times.steady, event.steady_ns));
        assert_true(period_holds(times.wall, event.time_ns));
        sink_put(out, event.tracepoint ? event.payload : slice_of("?"));
    }
    strand->type->close(reader);
}

/* Reads each part on its own. They are shown with "|" after each. */
static inline void assert_parts(const struct decoding *decoding, const char *expected)
{
    struct sink text = sink_growing();
    for (size_t i = 0; i < decoding->model.strands.count; i++) {
        struct strand *strand = decoding->model.strands.items[i];
        for (size_t part = 0; part < strand->part_count; part++) {
            put_part(&text, strand, part);
            sink_char(&text, '|');
        }
    }
    assert_string_equal(sink_string(&text), expected);
    sink_free(&text);
}

static inline struct event first_event_of(const struct decoding *decoding, size_t part)
{
    struct strand *strand = decoding->model.strands.items[0];
    struct event event = {0};
    void *reader = strand->type->open(strand, part, part + 1);
    assert_true(strand->type->next(reader, &event));
    strand->type->close(reader);
    return event;
}

#endif
