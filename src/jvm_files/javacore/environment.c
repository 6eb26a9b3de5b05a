/* The ENVINFO section, without the command line and the environment's variables. */
#include "jvm_files/javacore/options.h"
#include "jvm_files/javacore/parser.h"

static void read_version(struct parser *parser, struct slice content)
{
    parser->javacore->java_version = keep_text(parser, content);
}

/* "OS Level         : Linux 5.14.0", which is in the GPINFO section */
static void read_os_level(struct parser *parser, struct slice content)
{
    parser->javacore->os_level = keep_line(parser, text_after(content, ":"));
}

static void read_pid(struct parser *parser, struct slice content)
{
    parser->javacore->pid = leading_decimal(text_after(content, ":"));
}

static void read_option(struct parser *parser, struct slice content)
{
    struct sink kept = sink_growing();
    put_telling_part(&kept, content);
    if (sink_size(&kept) > 0)
        *VECTOR_PUSH(parser->javacore->options) = keep_line(parser, sink_slice(&kept));
    sink_free(&kept);
}

static void read_limit(struct parser *parser, struct slice content)
{
    struct slice name = slice_take_word(&content);
    content = slice_trim_left(content);
    struct slice soft = slice_take_word(&content);
    if (name.size == 0 || soft.size == 0)
        return;
    *VECTOR_PUSH(parser->javacore->limits) =
        (struct user_limit){keep_text(parser, name), keep_text(parser, soft), parser->line};
}

/* "Memory Limit : 536870912 bytes", or "Not Set" */
static void read_container_fact(struct parser *parser, struct slice content)
{
    if (!slice_is(slice_trim(slice_take_until(&content, ':')), "Memory Limit"))
        return;
    content = slice_trim_left(content);
    parser->javacore->container_memory_limit = keep_line(parser, slice_take_digits(&content));
}

const struct tag environment_tags[] = {
    {"1CIJAVAVERSION", read_version, false},
    {"1CIPROCESSID", read_pid, false},
    {"2CIUSERARG", read_option, false},
    {"2CIUSERLIMIT", read_limit, false},
    {"3CICGRPINFO", read_container_fact, false},
    {"2XHOSLEVEL", read_os_level, false},
    {0},
};
