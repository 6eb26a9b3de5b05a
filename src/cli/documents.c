#include "cli/documents.h"

#include "base/file.h"

static struct {
    bool wants_json;
    bool wants_all;
    const char *html_path;
} given;

const struct flag view_flags[] = {
    {"json", 0, NULL, "write JSON", .is_set = &given.wants_json},
    {"html", 0, "FILE", "write one self-contained page; a report's has the events",
     .value = &given.html_path},
    {"all", 'a', NULL, "show every row, uncut; let a page grow past 5 MB",
     .is_set = &given.wants_all},
    {0},
};

bool shows_json(void)
{
    return given.wants_json;
}

enum status check_page_name(const struct trace *trace)
{
    if (given.html_path && trace_reads_file(trace, given.html_path))
        return wrong_usage("%s is one of the traces being read; --html needs a name for the page",
                           given.html_path);
    return STATUS_DONE;
}

static enum status write_page(const struct document *document, const struct trace *trace)
{
    if (given.wants_json)
        return wrong_usage("give either --json or --html, not both");
    if (check_page_name(trace) != STATUS_DONE)
        return STATUS_USAGE;
    struct sink page = sink_growing();
    put_html_view(&page, document);
    enum status status = file_replace(given.html_path, sink_slice(&page))
                             ? STATUS_DONE
                             : write_failed(given.html_path);
    sink_free(&page);
    return status;
}

enum status show_document(struct document *document, const struct trace *trace)
{
    enum status status;
    document->shows_all = given.wants_all;
    document_rank(document);
    if (given.html_path) {
        status = write_page(document, trace);
    } else {
        struct sink out = sink_growing();
        if (given.wants_json)
            put_json_view(&out, document);
        else
            put_text_view(&out, document);
        status = print_and_free(&out);
    }
    document_free(document);
    return status;
}
