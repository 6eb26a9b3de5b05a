/* The cycles that the JVM found. Each lists its first thread again at the end. */
#include "jvm_files/javacore/parser.h"

static void open_cycle(struct parser *parser, struct slice content)
{
    (void)content;
    parser->cycle = VECTOR_PUSH(parser->javacore->cycles);
    parser->cycle->line = parser->line;
}

/* Thread "name" (0x00000000000F8000) */
static void read_link(struct parser *parser, struct slice content)
{
    struct java_cycle *cycle = parser->cycle;
    struct slice name;
    struct slice rest;
    if (!cycle || !slice_take_prefix(&content, "Thread \"") ||
        !split_at_last(content, "\" (", &name, &rest))
        return;
    uint64_t id = leading_hex(rest);
    if (cycle->links.count > 0 && cycle->links.items[0].id == id) {
        cycle->is_whole = true;
        parser->cycle = NULL;
        return;
    }
    *VECTOR_PUSH(cycle->links) = (struct cycle_link){
        .name = arena_copy(&parser->javacore->arena, name), .id = id, .line = parser->line};
}

/* An object, or one of the JVM's own locks: "name lock (0x00007FFFF8019FB8)". */
static void read_lock(struct parser *parser, struct slice content)
{
    struct java_cycle *cycle = parser->cycle;
    if (cycle && cycle->links.count > 0)
        cycle->links.items[cycle->links.count - 1].lock = keep_text(parser, content);
}

static void read_monitor(struct parser *parser, struct slice content)
{
    (void)content;
    struct java_cycle *cycle = parser->cycle;
    if (cycle && cycle->links.count > 0)
        cycle->links.items[cycle->links.count - 1].is_monitor = true;
}

static void read_lock_of_jvm(struct parser *parser, struct slice content)
{
    read_monitor(parser, content);
    read_lock(parser, content);
}

const struct tag deadlock_tags[] = {
    {"1LKDEADLOCK", open_cycle, false},          {"2LKDEADLOCKTHR", read_link, true},
    {"4LKDEADLOCKMON", read_monitor, false},     {"4LKDEADLOCKOBJ", read_lock, false},
    {"4LKDEADLOCKREG", read_lock_of_jvm, false}, {0},
};
