#include "export/json.h"

#include "base/escape.h"
#include "base/json_generator.h"
#include "base/units.h"
#include "model/stack.h"
#include "template/render.h"

#include <math.h>

void json_open(struct json *json)
{
    *json = (struct json){.generator = json_generator_create(),
                          .repaired = sink_growing(),
                          .message = sink_growing()};
}

void json_close(struct json *json)
{
    yajl_gen_free(json->generator);
    sink_free(&json->repaired);
    sink_free(&json->message);
}

void json_string(struct json *json, struct sink *out, struct slice text)
{
    if (is_plain_text(text) && !memchr(text.data, '"', text.size) &&
        !memchr(text.data, '\\', text.size)) {
        sink_char(out, '"');
        sink_put(out, text);
        sink_char(out, '"');
        return;
    }
    sink_rewind(&json->repaired, 0);
    repair_utf8(&json->repaired, text);
    yajl_gen_string(json->generator, (const unsigned char *)json->repaired.begin,
                    sink_size(&json->repaired));
    const unsigned char *bytes;
    size_t size;
    yajl_gen_get_buf(json->generator, &bytes, &size);
    escape_json_for_terminal(out, (struct slice){(const char *)bytes, size});
    yajl_gen_reset(json->generator, NULL);
    yajl_gen_clear(json->generator);
}

void json_text(struct json *json, struct sink *out, const char *text)
{
    if (text)
        json_string(json, out, slice_of(text));
    else
        sink_text(out, "null");
}

/* NaN and the infinities become strings. */
static void json_real(struct sink *out, double real)
{
    if (isnan(real))
        sink_text(out, "\"NaN\"");
    else if (isinf(real))
        sink_text(out, real < 0 ? "\"-Infinity\"" : "\"Infinity\"");
    else
        put_shortest_real(out, 'g', real);
}

static void put_integer(const struct json *json, struct sink *out, const struct piece *piece,
                        uint64_t bits)
{
    bool is_negative = piece->is_signed && (int64_t)bits < 0;
    uint64_t magnitude = is_negative ? 0 - bits : bits;
    bool is_quoted = json->quotes_big_integers && magnitude >> 53;
    if (is_quoted)
        sink_char(out, '"');
    if (is_negative)
        sink_char(out, '-');
    sink_unsigned(out, magnitude);
    if (is_quoted)
        sink_char(out, '"');
}

static void put_value(struct json *json, struct sink *out, const struct piece *piece,
                      const struct value *value)
{
    if (value->state == VALUE_CUT) {
        sink_rewind(&json->message, 0);
        sink_put(&json->message, value->text);
        sink_text(&json->message, CUT_MARK);
        json_string(json, out, sink_slice(&json->message));
    } else if (value->state != VALUE_WHOLE) {
        sink_text(out, "null");
    } else if (piece->storage == STORE_TEXT) {
        json_string(json, out, value->text);
    } else if (piece->storage == STORE_DOUBLE) {
        json_real(out, value->real);
    } else if (piece_is_pointer(piece)) {
        sink_text(out, "\"0x");
        sink_hex(out, value->bits);
        sink_char(out, '"');
    } else if (piece->letter == 'c') {
        json_string(json, out, (struct slice){&(char){(char)value->bits}, 1});
    } else {
        put_integer(json, out, piece, value->bits);
    }
}

void json_arguments(struct json *json, struct sink *out, const struct event *event,
                    const struct arguments *arguments)
{
    if (arguments->fit == FIT_UNDEFINED) {
        sink_text(out, "null");
        return;
    }
    sink_char(out, '{');
    for (size_t i = 0; i < arguments->count; i++) {
        const struct argument *argument = &event->tracepoint->arguments[i];
        /* Names are identifiers, so they need no escaping. */
        sink_text(out, i == 0 ? "\"" : ",\"");
        sink_text(out, argument->name);
        sink_text(out, "\":");
        if (arguments->fit == FIT_WHOLE)
            put_value(json, out, argument->piece, &arguments->values[i]);
        else
            sink_text(out, "null");
    }
    sink_char(out, '}');
}

static void put_frame_object(struct json *json, struct sink *out, const struct frame *frame)
{
    sink_text(out, "{\"function\":");
    json_text(json, out, frame->source.function);
    sink_text(out, ",\"line\":");
    json_text(json, out, frame->source.line);
    sink_text(out, ",\"object\":");
    json_text(json, out, frame->place->name.object);
    sink_text(out, ",\"address\":\"0x");
    sink_hex(out, frame->place->key);
    sink_text(out, "\"}");
}

void json_stack(struct json *json, struct sink *out, const struct event *event,
                const struct arguments *arguments)
{
    struct stack_walk walk;
    if (!stack_walk_start(&walk, event, arguments)) {
        sink_text(out, "null");
        return;
    }
    sink_char(out, '[');
    const char *separator = "";
    for (struct frame frame; stack_walk_next(&walk, &frame); separator = ",") {
        sink_text(out, separator);
        put_frame_object(json, out, &frame);
    }
    sink_char(out, ']');
}

void json_message(struct json *json, struct sink *out, const struct event *event,
                  const struct arguments *arguments)
{
    sink_rewind(&json->message, 0);
    put_message(&json->message, event, arguments);
    json_string(json, out, sink_slice(&json->message));
}
