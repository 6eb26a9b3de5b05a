/* Stacks for flame-graph tools: samples if there are any, else spans with self time in ns. */
#include "export/export.h"

#include "analysis/calls.h"
#include "analysis/samples.h"
#include "base/escape.h"
#include "defs/known/known.h"
#include "export/output.h"

static void on_opened(void *context, struct call *call, const struct call *parent,
                      const struct event *entry)
{
    (void)entry;
    struct call_tree *tree = context;
    call->note = call_tree_child(tree, parent ? parent->note : &tree->root, call->name);
}

static void on_closed(void *context, const struct call *call, const struct event *exit)
{
    (void)context;
    if (exit)
        ((struct call_node *)call->note)->self += call_self_ns(call, exit);
}

static void put_stack(struct sink *out, const struct call_node *node)
{
    const char *names[CALL_TREE_DEPTH_LIMIT + 2]; /* with "(deeper calls)" and the last call */
    size_t depth = 0;
    for (; node->key.parent; node = node->key.parent)
        names[depth++] = node->key.name;
    while (depth-- > 0) {
        for (struct slice rest = slice_of(names[depth]); rest.size > 0;) {
            escape_for_terminal(out, slice_take_until(&rest, ';'));
            sink_text(out, rest.size > 0 ? ":" : "");
        }
        sink_char(out, depth > 0 ? ';' : ' ');
    }
}

static bool write_tree(const struct call_tree *tree, int fd)
{
    struct output output = output_to(fd);
    for (const struct call_node *node = tree->root.first_child; node && output_keep_up(&output);
         node = call_tree_next(node, true)) {
        if (node->self > 0) {
            put_stack(&output.pending, node);
            sink_printf(&output.pending, "%.0f\n", node->self);
        }
    }
    return output_finish(&output);
}

bool export_folded(const struct export_job *job)
{
    struct samples samples = {0};
    struct call_tree spans = {0};
    struct calls *calls = calls_create((struct call_observer){&spans, on_opened, on_closed});
    if (job->trace->model.known.count == 0)
        add_known_modules(&job->trace->model.known);
    struct cursor *cursor = cursor_open(job->trace, job->filter);
    for (const struct event *event; (event = cursor_next(cursor));) {
        calls_feed(calls, event);
        samples_feed_any(&samples, event);
    }
    cursor_close(cursor);
    samples_finish(&samples);
    call_tree_finish(&spans);
    bool done = write_tree(samples.count > 0 ? &samples.tree : &spans, job->fd);
    if (samples.count == 0)
        calls_warn_if_too_deep(calls, job->trace);
    calls_destroy(calls);
    samples_free(&samples);
    call_tree_free(&spans);
    return done;
}
