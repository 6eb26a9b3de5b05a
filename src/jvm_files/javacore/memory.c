/* The heap's size, the collector's history, and the tree of native memory. */
#include "jvm_files/javacore/parser.h"

static void read_heap_total(struct parser *parser, struct slice content)
{
    parser->javacore->heap.total = leading_decimal(text_after(content, ":"));
}

/* It follows the total, so a heap that has a line has both figures. */
static void read_heap_in_use(struct parser *parser, struct slice content)
{
    parser->javacore->heap.in_use = leading_decimal(text_after(content, ":"));
    parser->javacore->heap.line = parser->line;
}

/* "|  +--Classes: 6,887,688 bytes / 198 allocations". The root has depth 1, as its tag says. */
static void read_memory_use(struct parser *parser, struct slice content)
{
    const size_t indent_size = strlen("|  ");
    struct slice name;
    struct slice figures;
    if (!split_at_last(content, ": ", &name, &figures) || !slice_contains(figures, " byte"))
        return;
    struct slice indent = {0};
    bool is_branch = split_at_first(name, "+--", &indent, &name);
    if (name.size == 0)
        return;
    *VECTOR_PUSH(parser->javacore->native_memory) = (struct memory_use){
        .name = keep_text(parser, name),
        .depth = is_branch ? 2 + (unsigned)(indent.size / indent_size) : 1,
        .bytes = leading_decimal(figures),
        .allocations = leading_decimal(text_after(figures, "/")),
        .line = parser->line,
    };
}

static void read_gc_history(struct parser *parser, struct slice content)
{
    if (content.size > 0)
        *VECTOR_PUSH(parser->javacore->gc_history) = keep_line(parser, content);
}

const struct tag memory_tags[] = {
    {"3STHSTTYPE", read_gc_history, false},    {"1STHEAPTOTAL", read_heap_total, false},
    {"1STHEAPINUSE", read_heap_in_use, false}, {"1MEMUSER", read_memory_use, false},
    {"2MEMUSER", read_memory_use, false},      {"3MEMUSER", read_memory_use, false},
    {"4MEMUSER", read_memory_use, false},      {"5MEMUSER", read_memory_use, false},
    {"6MEMUSER", read_memory_use, false},      {0},
};
