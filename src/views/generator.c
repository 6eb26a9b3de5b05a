#include "views/generator.h"

#include "base/escape.h"
#include "base/units.h"

void gen_text(yajl_gen json, const char *text)
{
    if (!text) {
        yajl_gen_null(json);
        return;
    }
    struct sink repaired = sink_growing();
    repair_utf8(&repaired, slice_of(text));
    yajl_gen_string(json, (const unsigned char *)repaired.begin, sink_size(&repaired));
    sink_free(&repaired);
}

void gen_number(yajl_gen json, double number)
{
    char buffer[2 * SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    if (isfinite(number))
        put_shortest_real(&text, 'g', number);
    else
        sink_text(&text, "null");
    yajl_gen_number(json, buffer, sink_size(&text));
}

void gen_text_member(yajl_gen json, const char *key, const char *text)
{
    gen_text(json, key);
    gen_text(json, text);
}

void gen_number_member(yajl_gen json, const char *key, double number)
{
    gen_text(json, key);
    gen_number(json, number);
}

void gen_array_member(yajl_gen json, const char *key)
{
    gen_text(json, key);
    yajl_gen_array_open(json);
}

void gen_finish(yajl_gen json, struct sink *out)
{
    const unsigned char *bytes;
    size_t size;
    yajl_gen_get_buf(json, &bytes, &size);
    escape_json_for_terminal(out, (struct slice){(const char *)bytes, size});
    yajl_gen_free(json);
}
