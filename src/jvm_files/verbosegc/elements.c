#include "jvm_files/verbosegc/elements.h"

#include <expat.h>

enum {
    WINDOW_SIZE = 256 * 1024,
    TAG_LIMIT = 64 * 1024,
    /* Expat copies what it is given, and each error wastes the rest of that copy. */
    PIECE_SIZE = 2048
};

/*
 * Each parse begins inside this element. So several documents can follow each other, and no DOCTYPE
 * is ever accepted, which leaves no way to declare an entity.
 */
static const char wrapper[] = "<_>";

struct scanner {
    XML_Parser parser;
    element_taker *take;
    void *context;
    char *window;
    size_t size;
    size_t start;   /* of this parse, in the window */
    size_t done;    /* the end of the last tag or comment that was well formed */
    size_t counted; /* lines are counted up to here */
    uint32_t line;
};

const char *attribute_of(const struct element *element, const char *name)
{
    for (const char **at = element->attributes; *at; at += 2) {
        if (strcmp(at[0], name) == 0)
            return at[1];
    }
    return NULL;
}

static void count_lines(struct scanner *scanner, size_t end)
{
    for (; scanner->counted < end; scanner->counted++)
        scanner->line += scanner->window[scanner->counted] == '\n';
}

/* Where the parser is, in the window. */
static size_t position_of(const struct scanner *scanner)
{
    XML_Index index = XML_GetCurrentByteIndex(scanner->parser) - (XML_Index)strlen(wrapper);
    return scanner->start + (index > 0 ? (size_t)index : 0);
}

static void pass_markup(void *data, const char *text)
{
    (void)text;
    struct scanner *scanner = data;
    scanner->done = position_of(scanner) + (size_t)XML_GetCurrentByteCount(scanner->parser);
}

static void take_start_tag(void *data, const char *name, const char **attributes)
{
    struct scanner *scanner = data;
    if (XML_GetCurrentByteIndex(scanner->parser) == 0)
        return;
    count_lines(scanner, position_of(scanner));
    pass_markup(scanner, name);
    scanner->take(scanner->context, &(struct element){name, attributes, scanner->line});
}

/* Goes on until an error, which the end of the window is too. */
static enum XML_Error parse_from(struct scanner *scanner, size_t start)
{
    XML_Parser parser = scanner->parser;
    scanner->start = scanner->done = start;
    /* All that we read is ASCII, and in this encoding no other byte is an error. */
    XML_ParserReset(parser, "ISO-8859-1");
    XML_SetUserData(parser, scanner);
    XML_SetElementHandler(parser, take_start_tag, pass_markup);
    XML_SetCommentHandler(parser, pass_markup);
    bool is_good = XML_Parse(parser, wrapper, (int)strlen(wrapper), false);
    for (size_t at = start; is_good && at < scanner->size; at += PIECE_SIZE) {
        bool is_last = scanner->size - at <= PIECE_SIZE;
        int size = is_last ? (int)(scanner->size - at) : PIECE_SIZE;
        is_good = XML_Parse(parser, scanner->window + at, size, is_last);
    }
    if (XML_GetErrorCode(parser) == XML_ERROR_NO_MEMORY)
        out_of_memory();
    return XML_GetErrorCode(parser);
}

/* The size of the window if there is none. */
static size_t next_tag(const struct scanner *scanner, size_t from)
{
    const char *found = memchr(scanner->window + from, '<', scanner->size - from);
    return found ? (size_t)(found - scanner->window) : scanner->size;
}

/* Logs have no instructions or CDATA that matter, and a stray opening would swallow the rest. */
static void blank_open_ended_markup(struct scanner *scanner)
{
    char *window = scanner->window;
    for (size_t at = next_tag(scanner, 0); at + 2 < scanner->size; at = next_tag(scanner, at + 1)) {
        if (window[at + 1] == '?' || (window[at + 1] == '!' && window[at + 2] == '['))
            window[at] = ' ';
    }
}

/* Returns how many bytes it is done with. The rest is a tag that goes on in the next window. */
static size_t scan_window(struct scanner *scanner)
{
    blank_open_ended_markup(scanner);
    size_t start = next_tag(scanner, 0);
    while (start < scanner->size) {
        enum XML_Error error = parse_from(scanner, start);
        size_t suspect = next_tag(scanner, scanner->done);
        bool ran_out = error == XML_ERROR_UNCLOSED_TOKEN || error == XML_ERROR_NO_ELEMENTS;
        bool may_go_on = scanner->size == WINDOW_SIZE && suspect >= WINDOW_SIZE - TAG_LIMIT;
        if (suspect == scanner->size || (ran_out && may_go_on))
            return suspect;
        /* The error may have been in the text before it, so a tag is given up only on its own. */
        start = suspect > start ? suspect : next_tag(scanner, suspect + 1);
    }
    return scanner->size;
}

void read_elements(struct input *input, element_taker *take, void *context)
{
    struct scanner scanner = {.parser = XML_ParserCreate(NULL),
                              .take = take,
                              .context = context,
                              .window = allocate(WINDOW_SIZE, 1),
                              .line = 1};
    if (!scanner.parser)
        out_of_memory();
    uint64_t offset = 0;
    for (bool has_more = true; has_more;) {
        size_t added =
            input_read(input, offset, scanner.window + scanner.size, WINDOW_SIZE - scanner.size);
        offset += added;
        scanner.size += added;
        has_more = scanner.size == WINDOW_SIZE;
        size_t used = scan_window(&scanner);
        count_lines(&scanner, used);
        memmove(scanner.window, scanner.window + used, scanner.size - used);
        scanner.size -= used;
        scanner.counted = 0;
    }
    free(scanner.window);
    XML_ParserFree(scanner.parser);
}
