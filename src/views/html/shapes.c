#include "views/html/shapes.h"

#include "base/escape.h"
#include "reports/common/secrets.h"
#include "template/render.h"

enum {
    DECIMAL_DIGIT_LIMIT = 15,
    HEX_DIGIT_LIMIT = 12,
    SHORTEST_BARE_HEX = 6 /* a shorter run of such letters is more often part of a word */
};

struct shaper shaper_create(void)
{
    return (struct shaper){sink_growing(), sink_growing(), sink_growing()};
}

void shaper_free(struct shaper *shaper)
{
    sink_free(&shaper->shape);
    sink_free(&shaper->plain);
    sink_free(&shaper->marked);
}

static bool is_hex_digit(char c)
{
    return ascii_is_digit(c) || (c >= 'a' && c <= 'f');
}

static void take_number(struct sink *shape, number_list *numbers, struct slice digits,
                        enum shape_mark mark)
{
    for (; mark != MARK_EIGHT_HEX && digits.size > 1 && digits.data[0] == '0';
         digits = slice_skip(digits, 1))
        sink_char(shape, '0');
    uint64_t base = mark == MARK_DECIMAL ? 10 : 16;
    uint64_t value = 0;
    for (const char *c = digits.data; c < slice_end(digits); c++)
        value = value * base + (uint64_t)(ascii_is_digit(*c) ? *c - '0' : *c - 'a' + 10);
    sink_char(shape, (char)mark);
    VECTOR_APPEND(*numbers, value);
}

static void take_hex(struct sink *shape, number_list *numbers, struct slice digits)
{
    size_t head = digits.size;
    while (head > HEX_DIGIT_LIMIT)
        head -= 8;
    take_number(shape, numbers, slice_first(digits, head), MARK_HEX);
    for (digits = slice_skip(digits, head); digits.size > 0; digits = slice_skip(digits, 8))
        take_number(shape, numbers, slice_first(digits, 8), MARK_EIGHT_HEX);
}

/* Of digits and the letters a to f. */
static void take_run(struct sink *shape, number_list *numbers, struct slice run, bool follows_0x)
{
    size_t digit_count = 0;
    for (size_t i = 0; i < run.size; i++)
        digit_count += ascii_is_digit(run.data[i]);
    bool is_bare_hex = digit_count > 0 && digit_count < run.size && run.size >= SHORTEST_BARE_HEX;
    if (follows_0x || is_bare_hex || digit_count > DECIMAL_DIGIT_LIMIT) {
        take_hex(shape, numbers, run);
        return;
    }
    while (run.size > 0) {
        if (ascii_is_digit(run.data[0])) {
            take_number(shape, numbers, slice_take_digits(&run), MARK_DECIMAL);
        } else {
            sink_char(shape, run.data[0]);
            run = slice_skip(run, 1);
        }
    }
}

static void take_numbers(struct sink *shape, number_list *numbers, struct slice text)
{
    while (text.size > 0) {
        bool follows_0x = text.size >= 2 && memcmp(text.data, "0x", 2) == 0;
        if (follows_0x) {
            sink_text(shape, "0x");
            text = slice_skip(text, 2);
        }
        size_t size = 0;
        while (size < text.size && is_hex_digit(text.data[size]))
            size++;
        if (size > 0)
            take_run(shape, numbers, slice_first(text, size), follows_0x);
        else if (text.size > 0)
            sink_char(shape, text.data[size++]);
        text = slice_skip(text, size);
    }
}

static void mark_arguments(struct shaper *shaper, const struct tracepoint *tracepoint,
                           const struct value *values)
{
    for (size_t i = 0; i < tracepoint->piece_count; i++) {
        const struct piece *piece = &tracepoint->pieces[i];
        escape_for_terminal(&shaper->marked, piece->literal);
        if (piece->storage == STORE_NOTHING)
            continue;
        sink_rewind(&shaper->plain, 0);
        spell_as_printf(&shaper->plain, piece, values++);
        sink_char(&shaper->marked, MARK_ARGUMENT);
        escape_for_terminal(&shaper->marked, sink_slice(&shaper->plain));
        sink_char(&shaper->marked, MARK_ARGUMENT);
    }
}

struct slice shape_message(struct shaper *shaper, const struct event *event,
                           const struct arguments *arguments, number_list *numbers)
{
    sink_rewind(&shaper->marked, 0);
    sink_rewind(&shaper->plain, 0);
    bool is_masked = put_discreet_message(&shaper->plain, event);
    if (arguments->fit == FIT_WHOLE && !is_masked &&
        !traces_functions(event->tracepoint->component))
        mark_arguments(shaper, event->tracepoint, arguments->values);
    else
        escape_for_terminal(&shaper->marked, sink_slice(&shaper->plain));
    sink_rewind(&shaper->shape, 0);
    take_numbers(&shaper->shape, numbers, sink_slice(&shaper->marked));
    return sink_slice(&shaper->shape);
}
