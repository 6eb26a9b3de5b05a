#include "jvm_files/javacore/options.h"

/* These are lists with commas. */
static const char sizes[] =
    "-Xmx,-Xms,-Xmn,-Xmns,-Xmnx,-Xmo,-Xmos,-Xmox,-Xsoftmx,-Xss,-Xssi,-Xiss,-Xmso,-Xmcrs,-Xscmx,"
    "-Xcodecachetotal,-Xgcthreads,-XX:MaxDirectMemorySize=,-XX:MaxHeapSize=,-XX:InitialHeapSize=,"
    "-XX:MaxRAMPercentage=,-XX:InitialRAMPercentage=,-XX:MaxRAM=,-XX:ThreadStackSize=,"
    "-XX:SharedCacheHardLimit=,-XX:codecachetotal=,-XX:ActiveProcessorCount=";
static const char flags[] =
    "-Xint,-Xnojit,-Xnoaot,-Xrs,-Xrs:sync,-Xcheck:jni,-Xcompressedrefs,-Xnocompressedrefs,"
    "-Xnoclassgc,-Xdisableexplicitgc,-Xdisableexcessivegc,-verbose:gc,-Xgcpolicy:gencon,"
    "-Xgcpolicy:balanced,-Xgcpolicy:optthruput,-Xgcpolicy:optavgpause,-Xgcpolicy:metronome,"
    "-Xgcpolicy:nogc";
static const char switches[] = "UseContainerSupport,UseCompressedOops,DisableExplicitGC,UseNoGC,"
                               "ExitOnOutOfMemoryError,HeapDumpOnOutOfMemoryError,HandleSIGABRT";
static const char agents[] = "-agentlib,-agentpath,-javaagent";
static const char dump_kinds[] = "java,snap,heap,system,stack,console,tool,jit,exit,ceedump,none";

/* Options that have a list of their own, and the keys in it that are kept. */
static const struct {
    const char *name;
    const char *keys;
} lists[] = {
    {"-Xdump", "events,filter,range,request,priority,none,defaults,nofailover,dynamic"},
    {"-Xtrace", "none,maximal,minimal,count,print,iprint,exception,external,methods,trigger,"
                "buffers,suspend,resume,stackdepth"},
    {"-Xshareclasses", "name,cacheDir,none,fatal,nonfatal,readonly,persistent,nonpersistent"},
    {"-Xgc", "excessiveGCratio,concurrentScavenge,preferredHeapBase"},
    {"-Xverbosegclog", ""},
};

static bool is_listed(const char *list, struct slice item)
{
    return item.size > 0 && slice_lists(slice_of(list), item);
}

static bool is_size(struct slice option)
{
    size_t name_size = 0;
    while (name_size < option.size && !ascii_is_digit(option.data[name_size]))
        name_size++;
    struct slice unit = slice_skip(option, name_size);
    bool has_number = slice_take_digits(&unit).size > 0;
    if (slice_take_prefix(&unit, "."))
        slice_take_digits(&unit);
    return has_number && is_listed(sizes, slice_first(option, name_size)) &&
           (unit.size == 0 || is_listed("k,m,g,t", unit));
}

static bool is_switch(struct slice option)
{
    return (slice_take_prefix(&option, "-XX:+") || slice_take_prefix(&option, "-XX:-")) &&
           is_listed(switches, option);
}

/* Up to a comma that is outside braces and quotes. */
static struct slice take_item(struct slice *rest)
{
    size_t size = 0;
    size_t depth = 0;
    char quote = 0;
    for (; size < rest->size && (rest->data[size] != ',' || depth > 0 || quote); size++) {
        char c = rest->data[size];
        if (c == quote)
            quote = 0;
        else if (!quote && (c == '"' || c == '\''))
            quote = c;
        else if (c == '{')
            depth++;
        else if (c == '}' && depth > 0)
            depth--;
    }
    struct slice item = slice_first(*rest, size);
    *rest = slice_skip(*rest, size + 1);
    return item;
}

/* A blank would mean that several options were given as one. */
static bool is_kept(struct slice item, const char *keys)
{
    return !memchr(item.data, ' ', item.size) && is_listed(keys, slice_take_until(&item, '='));
}

static void put_items(struct sink *out, struct slice items, const char *keys)
{
    char separator = ':';
    bool has_dropped = false;
    while (items.size > 0) {
        struct slice item = take_item(&items);
        if (is_kept(item, keys)) {
            sink_char(out, separator);
            sink_put(out, item);
            separator = ',';
        } else {
            has_dropped = true;
        }
    }
    if (has_dropped) {
        sink_char(out, separator);
        sink_text(out, "...");
    }
}

/* The "java+snap" of -Xdump:java+snap:events=user, which need not be there. */
static void move_dump_kinds(struct sink *out, struct slice *items)
{
    struct slice rest = *items;
    struct slice kinds = slice_take_until(&rest, ':');
    for (struct slice unchecked = kinds; unchecked.size > 0;) {
        if (!is_listed(dump_kinds, slice_take_until(&unchecked, '+')))
            return;
    }
    if (kinds.size > 0)
        sink_char(out, ':');
    sink_put(out, kinds);
    *items = rest;
}

static void put_agent(struct sink *out, struct slice option)
{
    struct slice with_arguments = slice_take_until(&option, ' ');
    sink_put(out, slice_take_until(&with_arguments, '='));
    if (with_arguments.size > 0)
        sink_text(out, "=...");
}

void put_telling_part(struct sink *out, struct slice option)
{
    if (is_size(option) || is_switch(option) || is_listed(flags, option)) {
        sink_put(out, option);
        return;
    }
    struct slice items = option;
    struct slice name = slice_take_until(&items, ':');
    if (is_listed(agents, name))
        put_agent(out, option);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (!slice_is(name, lists[i].name))
            continue;
        sink_put(out, name);
        if (slice_is(name, "-Xdump"))
            move_dump_kinds(out, &items);
        put_items(out, items, lists[i].keys);
    }
}
