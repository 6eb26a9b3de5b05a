#include "export/trc_arguments.h"

#include "decoders/openj9/writing.h"
#include "gen/omr.h"
#include "model/names.h"
#include "template/render.h"

/* That formatter misreads short integers, so our own are widened. */
static enum storage storage_in_trc(const struct piece *piece, bool is_ours)
{
    return is_ours && piece->storage < STORE_INT32 && piece->letter != 'c' ? STORE_INT32
                                                                           : piece->storage;
}

static void put_text(struct sink *out, const struct encoding *encoding, const struct piece *piece,
                     const struct value *value, size_t limit)
{
    bool is_counted = piece->precision == AMOUNT_STAR;
    struct slice text =
        value->state == VALUE_NULL && !is_counted ? slice_of("[Null Pointer]") : value->text;
    struct slice mark = slice_of(value->state == VALUE_CUT || text.size > limit ? CUT_MARK : "");
    text = slice_first(text, limit);
    if (is_counted)
        trc_put_integer(out, text.size + mark.size, 2, encoding->big_endian);
    sink_put(out, is_counted ? text : slice_take_until(&text, '\0'));
    sink_put(out, mark);
    sink_repeat(out, '\0', !is_counted);
}

void put_trc_arguments(struct sink *out, const struct encoding *encoding, const struct event *event,
                       size_t limit)
{
    const size_t longest_counted = 32700;
    const struct encoding *own = &event_process(event)->encoding;
    struct arguments arguments;
    if ((own->omr && own->big_endian == encoding->big_endian &&
         own->pointer_size == encoding->pointer_size) ||
        !event_decode(event, &arguments)) {
        sink_put(out, slice_first(event->payload, limit));
        return;
    }
    size_t overhead = arguments.count * (sizeof CUT_MARK + sizeof(uint64_t));
    size_t text_limit = event->payload.size + overhead <= limit
                            ? longest_counted
                            : (limit - overhead) / (arguments.count + 1);
    for (size_t i = 0; i < arguments.count; i++) {
        const struct piece *piece = event->tracepoint->arguments[i].piece;
        if (piece->storage == STORE_TEXT)
            put_text(out, encoding, piece, &arguments.values[i], text_limit);
        else if (arguments.values[i].state == VALUE_WHOLE)
            trc_put_integer(out, arguments.values[i].bits,
                            storage_size(storage_in_trc(piece, !own->omr), encoding->pointer_size),
                            encoding->big_endian);
    }
}

static void put_conversion(struct sink *out, const struct piece *piece)
{
    sink_printf(out, "%%%s%s", piece->flags & FLAG_LEFT ? "-" : "",
                piece->flags & FLAG_ZERO ? "0" : "");
    if (piece->width > 0)
        sink_printf(out, "%d", piece->width);
    if (piece->precision > 0 || (piece->precision == AMOUNT_STAR && piece->storage == STORE_TEXT))
        sink_printf(out, piece->precision > 0 ? ".%d" : ".*", piece->precision);
    if (piece_is_pointer(piece))
        sink_char(out, 'p');
    else if (piece->storage == STORE_DOUBLE)
        sink_char(out, piece->letter == 'g' ? 'g' : 'f');
    else
        sink_printf(out, "%s%c",
                    piece->storage == STORE_INT64 ? "ll"
                                                  : (piece->storage == STORE_WORD ? "z" : ""),
                    piece->letter == 'o' ? 'u' : piece->letter);
}

static void put_template(struct sink *out, struct slice format)
{
    for (struct piece piece; template_next(&format, &piece);) {
        sink_put(out, piece.literal);
        if (piece.storage != STORE_NOTHING)
            put_conversion(out, &piece);
        else if (slice_ends_with(piece.literal, "%"))
            sink_char(out, '%');
    }
}

static void put_module(struct sink *out, const struct component *component)
{
    struct module_view view = component_view(component);
    struct sink format = sink_growing();
    while (view.count > 0 && !view.definitions[view.count - 1].format)
        view.count--;
    for (size_t id = 0; id < view.count; id++) {
        struct tdft_definition definition = view.definitions[id];
        if (!definition.format)
            definition = (struct tdft_definition){.name = "unknown", .format = "[no definition]"};
        sink_rewind(&format, 0);
        put_template(&format, slice_of(definition.format));
        definition.format =
            component->process->encoding.omr ? definition.format : sink_string(&format);
        put_dat_line(out, component->name, id, &definition);
        sink_text(out, "\r\n");
    }
    sink_free(&format);
}

void put_dat_file(struct sink *out, const struct process *const *processes, size_t count)
{
    struct name_table written = {0};
    sink_text(out, "5.1\n");
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < processes[i]->components.count; j++) {
            const struct component *component = processes[i]->components.items[j];
            size_t known = written.all.count;
            if (name_table_find(&written, slice_of(component->name))->index == known)
                put_module(out, component);
        }
    }
    name_table_free(&written);
}
