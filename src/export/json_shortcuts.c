#include "export/json_shortcuts.h"

/* Templates of our own making, which spell the same bytes as the tracepoint's. */
struct json_shortcut {
    bool is_known;
    const struct shortcut *arguments; /* null unless both can be had */
    const struct shortcut *message;
};

/* Takes what has been written so far as the literal before a conversion. */
static struct piece after_text(struct piece piece, struct sink *text, struct arena *arena)
{
    piece.literal = slice_of(arena_copy(arena, sink_slice(text)));
    sink_rewind(text, 0);
    return piece;
}

static const struct shortcut *compile_arguments(const struct tracepoint *tracepoint,
                                                struct piece *pieces, struct sink *text,
                                                struct arena *arena)
{
    size_t count = tracepoint->argument_count;
    sink_char(text, '{');
    for (size_t i = 0; i < count; i++) {
        struct piece piece = *tracepoint->arguments[i].piece;
        const char *quote = piece.storage == STORE_TEXT || piece_is_pointer(&piece) ? "\"" : "";
        piece.after_0x = false;
        if (piece.letter == 'x')
            piece.letter = 'u';
        sink_printf(text, "%s\"%s\":%s", i > 0 ? "," : "", tracepoint->arguments[i].name, quote);
        pieces[i] = after_text(piece, text, arena);
        sink_text(text, quote);
    }
    sink_text(text, "},\"message\":\"");
    pieces[count] = after_text((struct piece){0}, text, arena);
    return shortcut_compile_for_json(pieces, count + 1, &tracepoint->component->process->encoding,
                                     arena);
}

static const struct shortcut *compile_message(const struct tracepoint *tracepoint,
                                              struct piece *pieces, struct sink *text,
                                              struct arena *arena)
{
    size_t count = tracepoint->piece_count;
    for (size_t i = 0; i < count; i++) {
        struct slice literal = tracepoint->pieces[i].literal;
        for (const char *c = literal.data; c < slice_end(literal); c++) {
            if (*c == '"' || *c == '\\')
                sink_char(text, '\\');
            sink_char(text, *c);
        }
        pieces[i] = after_text(tracepoint->pieces[i], text, arena);
    }
    pieces[count] = (struct piece){.literal = slice_of("\"")};
    return shortcut_compile_for_json(pieces, count + 1, &tracepoint->component->process->encoding,
                                     arena);
}

static struct json_shortcut compile(const struct tracepoint *tracepoint, struct arena *arena)
{
    struct json_shortcut shortcut = {.is_known = true};
    if (!tracepoint->shortcut || tracepoint->has_code)
        return shortcut;
    struct piece *pieces = allocate(tracepoint->piece_count + 1, sizeof *pieces);
    struct sink text = sink_growing();
    shortcut.message = compile_message(tracepoint, pieces, &text, arena);
    if (shortcut.message)
        shortcut.arguments = compile_arguments(tracepoint, pieces, &text, arena);
    sink_free(&text);
    free(pieces);
    return shortcut;
}

bool json_put_arguments_and_message(struct json_shortcuts *shortcuts, struct sink *out,
                                    const struct event *event)
{
    struct json_shortcut *shortcut = VECTOR_AT(shortcuts->by_tracepoint, event->tracepoint->index);
    if (!shortcut->is_known)
        *shortcut = compile(event->tracepoint, &shortcuts->arena);
    if (!shortcut->arguments)
        return false;
    size_t start = sink_size(out);
    if (shortcut_render_padded(shortcut->arguments, event->payload, out) &&
        shortcut_render_padded(shortcut->message, event->payload, out))
        return true;
    sink_rewind(out, start);
    return false;
}

void json_shortcuts_free(struct json_shortcuts *shortcuts)
{
    free(shortcuts->by_tracepoint.items);
    arena_free(&shortcuts->arena);
}
