/* The renderer's fast path against its general one. */
#include "base/escape.h"
#include "template/render.h"
#include "template/shortcut.h"
#include "unit.h"

enum {
    MOST_CONVERSIONS = 6
};

struct example {
    struct encoding encoding;
    struct piece pieces[MOST_CONVERSIONS + 1];
    size_t count;
    struct sink format;
    struct sink payload;
};

static void put_random_text(struct sink *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sink_char(out, random_below(2000) ? (char)('&' + random_below(89)) : '\033');
}

static void put_stored_number(struct example *example, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        size_t place = example->encoding.big_endian ? size - 1 - i : i;
        sink_char(&example->payload, (char)(value >> 8 * place));
    }
}

static void put_argument(struct example *example, const struct piece *piece)
{
    if (piece->storage != STORE_TEXT) {
        put_stored_number(example, random_number(),
                          storage_size(piece->storage, example->encoding.pointer_size));
        return;
    }
    bool is_terminated = example->encoding.omr && piece->precision != AMOUNT_STAR;
    size_t size = random_below(100);
    if (!is_terminated)
        put_stored_number(example, random_below(50) ? size : size | TDFT_TEXT_CUT, 2);
    put_random_text(&example->payload, size);
    if (is_terminated)
        sink_char(&example->payload, '\0');
}

static void make_example(struct example *example)
{
    static const char *const conversions[] = {"%d",  "%i",   "%u",   "%x",   "%p", "0x%p",
                                              "%zu", "%lld", "%llx", "%zd",  "%s", "%.*s",
                                              "%%",  "%hd",  "%08x", "%-.*s"};
    example->encoding =
        (struct encoding){random_below(2) ? 4 : 8, random_below(2), random_below(2)};
    sink_rewind(&example->format, 0);
    sink_rewind(&example->payload, 0);
    for (unsigned left = random_below(MOST_CONVERSIONS + 1); left > 0; left--) {
        put_random_text(&example->format, random_below(70));
        sink_text(&example->format, conversions[random_below(COUNT_OF(conversions))]);
    }
    put_random_text(&example->format, random_below(3));
    example->count = 0;
    struct slice rest = sink_slice(&example->format);
    for (struct piece piece; template_next(&rest, &piece);) {
        example->pieces[example->count++] = piece;
        put_argument(example, &piece);
    }
    if (random_below(10) == 0)
        sink_rewind(&example->payload, random_below(sink_size(&example->payload) + 1));
    else if (random_below(10) == 0)
        sink_char(&example->payload, 'x');
}

static void render_generally(const struct example *example, struct sink *out)
{
    struct argument_cursor bytes = {(const uint8_t *)example->payload.begin,
                                    (const uint8_t *)example->payload.at};
    for (const struct piece *piece = example->pieces; piece < example->pieces + example->count;
         piece++) {
        struct value value = {0};
        if (piece->storage != STORE_NOTHING)
            assert_true(value_decode(piece, &example->encoding, &bytes, &value));
        render_pieces(out, piece, 1, &value, spell_as_printf);
    }
    assert_ptr_equal(bytes.at, bytes.end);
}

static void agrees_or_declines(void **state)
{
    (void)state;
    const int examples = 50000;
    struct example example = {.format = sink_growing(), .payload = sink_growing()};
    int taken = 0;
    for (int i = 0; i < examples; i++) {
        struct arena arena = {0};
        struct sink fast = sink_growing();
        struct sink general = sink_growing();
        make_example(&example);
        const struct shortcut *shortcut =
            shortcut_compile(example.pieces, example.count, &example.encoding, &arena);
        if (shortcut && shortcut_render(shortcut, sink_slice(&example.payload), &fast)) {
            render_generally(&example, &general);
            assert_true(is_plain_text(sink_slice(&fast)));
            taken++;
        }
        assert_string_equal(sink_string(&fast), sink_string(&general));
        sink_free(&fast);
        sink_free(&general);
        arena_free(&arena);
    }
    assert_in_range(taken, examples / 3, examples * 2 / 3);
    sink_free(&example.format);
    sink_free(&example.payload);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_or_declines)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
