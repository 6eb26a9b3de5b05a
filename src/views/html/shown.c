#include "views/html/shown.h"

#include "base/escape.h"

void gen_shown_text(const struct page *page, const char *text)
{
    if (!text) {
        yajl_gen_null(page->json);
        return;
    }
    struct sink shown = sink_growing();
    escape_for_terminal(&shown, slice_first(slice_of(text), page->text_size));
    sink_text(&shown, strlen(text) > page->text_size ? "..." : "");
    gen_text(page->json, sink_string(&shown));
    sink_free(&shown);
}

void gen_shown_member(const struct page *page, const char *key, const char *text)
{
    gen_text(page->json, key);
    gen_shown_text(page, text);
}

void gen_shown_list(const struct page *page, const char *key, const char *const *texts,
                    size_t count)
{
    gen_array_member(page->json, key);
    for (size_t i = 0; i < count && i < page->rows; i++)
        gen_shown_text(page, texts[i]);
    if (count > page->rows)
        gen_text(page->json, "...");
    yajl_gen_array_close(page->json);
}

void gen_position(const struct page *page, int64_t steady_ns)
{
    yajl_gen_integer(page->json, elapsed_ns(page->origin.steady_ns, steady_ns));
}

void gen_position_member(const struct page *page, const char *key, int64_t steady_ns)
{
    gen_text(page->json, key);
    gen_position(page, steady_ns);
}

void gen_wall_member(const struct page *page, const char *key, int64_t time_ns)
{
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink digits = sink_over(buffer, sizeof buffer);
    sink_signed(&digits, time_ns);
    gen_text_member(page->json, key, sink_string(&digits));
}
