#include "runtime/destinations/print.h"

#include "base/calendar.h"
#include "base/escape.h"
#include "base/pages.h"
#include "runtime/basics/warn.h"
#include "runtime/destinations/encode.h"
#include "runtime/ring/recorder.h"
#include "runtime/threads/identity.h"
#include "template/render.h"
#include "template/types.h"

#include <locale.h>

/* A signal stack can be small, so long text moves to pages of its own. */
enum {
    SHORT_TEXT_SIZE = 512,
    LONG_TEXT_SIZE = 1 << 20,
    DEPTH_LIMIT = 100
};

static uint32_t last_thread;

static void move_to_pages(struct sink *text, size_t extra)
{
    char *pages = extra < LONG_TEXT_SIZE / 2 && text->end - text->begin < SHORT_TEXT_SIZE
                      ? pages_allocate(LONG_TEXT_SIZE)
                      : NULL;
    if (!pages)
        return;
    size_t size = sink_size(text);
    *text = sink_over(memcpy(pages, text->begin, size), LONG_TEXT_SIZE);
    text->at += size;
}

static struct sink text_begin(char buffer[SHORT_TEXT_SIZE])
{
    struct sink text = sink_over(buffer, SHORT_TEXT_SIZE);
    text.grow = move_to_pages;
    return text;
}

static void text_end(struct sink *text)
{
    if (text->end - text->begin >= SHORT_TEXT_SIZE)
        munmap(text->begin, LONG_TEXT_SIZE);
}

/* A module of OMR's ABI has no templates, so its arguments are listed as they are. */
static void list_arguments(struct sink *out, const struct hit *hit)
{
    for (size_t i = 0; hit->signature[i]; i++) {
        const char *format =
            hit->signature[i] == 'd' ? "%g" : (strchr("lz", hit->signature[i]) ? "0x%llx" : "%d");
        sink_text(out, i > 0 ? " " : "");
        if (strchr("ns", hit->signature[i]))
            format = hit->signature[i] == 'n' ? "%.*s" : "%s";
        render_arguments(out, slice_of(format), &hit->arguments[i], NULL, hit->module->text_limit);
        i += hit->signature[i] == 'n';
    }
}

void with_message(const struct hit *hit, message_user *use)
{
    /* A bad pointer must fault here, and not inside the guard. */
    struct encoded_arguments measured = {.sizes = hit->sizes};
    arguments_measure(&measured, hit->signature, hit->arguments, hit_text_limit(hit));
    guard_try_stack(STACK_FOR_PRINTING);
    struct guard guard;
    guard_begin(&guard);
    char buffer[SHORT_TEXT_SIZE];
    struct sink message = text_begin(buffer);
    /* For "C", newlocale gives a static object and allocates nothing. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t earlier = uselocale(plain);
    const char *format = hit->is_failed_assertion ? ASSERTION_FORMAT : hit_definition(hit)->format;
    if (format)
        render_arguments(&message, slice_of(format), hit->arguments, hit->sizes,
                         hit_text_limit(hit));
    else
        list_arguments(&message, hit);
    uselocale(earlier);
    freelocale(plain);
    use(hit, sink_string(&message), sink_size(&message));
    text_end(&message);
    guard_end(&guard);
}

static void put_heading(struct sink *line, const struct hit *hit, char thread_mark,
                        size_t name_width)
{
    int64_t now = clock_ns(CLOCK_REALTIME);
    put_time_of_day(line, now / NS_PER_SECOND);
    sink_char(line, '.');
    sink_zero_padded(line, (uint64_t)(now % NS_PER_SECOND / NS_PER_MS), 3);
    sink_char(line, thread_mark);
    sink_text(line, "0x");
    sink_hex(line, own_thread_id());
    /* A name that fills its column would run into the thread id. */
    sink_char(line, ' ');
    size_t start = sink_size(line);
    sink_text(line, hit->module->name);
    sink_pad_left(line, start, name_width - 1, ' ');
    sink_char(line, '.');
    start = sink_size(line);
    sink_unsigned(line, hit->id);
    sink_pad_right(line, start, 6);
    sink_char(line, ' ');
}

static void finish_line(struct sink *line, const char *message, size_t size)
{
    escape_for_terminal(line, (struct slice){message, size});
    sink_char(line, '\n');
    write_stderr(sink_slice(line));
    text_end(line);
}

void print_event(const struct hit *hit, const char *message, size_t size)
{
    char buffer[SHORT_TEXT_SIZE];
    struct sink line = text_begin(buffer);
    unsigned type = hit_definition(hit)->type;
    uint32_t thread = own_thread_id();
    put_heading(&line, hit, EXCHANGE(last_thread, thread) == thread ? ' ' : '*', 16);
    bool is_starred = type == TYPE_EXCEPTION || type == TYPE_ENTRY_EXCEPTION ||
                      type == TYPE_EXIT_EXCEPTION || type == TYPE_ASSERT;
    sink_text(&line, is_starred ? "* " : "  ");
    this_thread.print_depth -= type_is_exit(type) && this_thread.print_depth > 0;
    if (SETTING(indent))
        sink_repeat(
            &line, ' ',
            (this_thread.print_depth < DEPTH_LIMIT ? this_thread.print_depth : DEPTH_LIMIT) + 1);
    this_thread.print_depth += type_is_entry(type);
    sink_text(&line, type_is_entry(type) ? "> " : (type_is_exit(type) ? "< " : "- "));
    finish_line(&line, message, size);
}

void print_failed_assertion(const struct hit *hit, const char *message, size_t size)
{
    char buffer[SHORT_TEXT_SIZE];
    struct sink line = text_begin(buffer);
    put_heading(&line, hit, ' ', 8);
    sink_text(&line, "*   ");
    finish_line(&line, message, size);
}
