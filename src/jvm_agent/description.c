#include "jvm_agent/description.h"

#include "base/file.h"
#include "runtime/api/for_agent.h"

#include <stdlib.h>

enum {
    COMMAND_LINE_LIMIT = 4 << 20,
    OPTIONS_LIMIT = 8192
};

bool put_system_property(struct sink *out, struct jvmti *jvmti, const char *name)
{
    char *value = NULL;
    if (!jvmti->functions->get_system_property ||
        jvmti->functions->get_system_property(jvmti, name, &value) != 0 || !value)
        return false;
    sink_text(out, value);
    jvmti_free(jvmti, value);
    return true;
}

/* Reports go by these. The others are left out, since a -D option may hold a password. */
static void add_if_of_use(struct sink *options, struct slice word)
{
    bool is_of_use = slice_starts_with(word, "-X") || slice_starts_with(word, "-verbose");
    if (is_of_use && sink_size(options) + word.size < OPTIONS_LIMIT)
        sink_printf(options, "%.*s\n", SLICE_ARGS(word));
}

static void add_variables(struct sink *options)
{
    static const char *const names[] = {"JAVA_TOOL_OPTIONS", "OPENJ9_JAVA_OPTIONS",
                                        "IBM_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (struct slice rest = slice_of(getenv(names[i])); rest.size > 0;)
            add_if_of_use(options, slice_take_until(&rest, ' '));
    }
}

static bool takes_next_word(struct slice word)
{
    bool is_long = slice_starts_with(word, "--") && !slice_contains(word, "=");
    return (is_long && !slice_is(word, "--module")) || slice_is(word, "-cp") ||
           slice_is(word, "-classpath") || slice_is(word, "-p");
}

/* From the main class, jar or module on, the words are the program's. */
static void add_command_line(struct sink *options)
{
    struct sink text = sink_growing();
    struct slice rest = file_read("/proc/self/cmdline", COMMAND_LINE_LIMIT, &text)
                            ? sink_slice(&text)
                            : slice_of("");
    slice_take_until(&rest, '\0');
    for (bool is_value = false; rest.size > 0;) {
        struct slice word = slice_take_until(&rest, '\0');
        if (!is_value && !slice_starts_with(word, "-") && !slice_starts_with(word, "@"))
            break;
        add_if_of_use(options, word);
        is_value = takes_next_word(word);
    }
    sink_free(&text);
}

void describe_jvm(struct jvmti *jvmti)
{
    const struct agent_services *recorder = tdft_private_agent_services();
    struct sink text = sink_growing();
    if (!put_system_property(&text, jvmti, "java.vm.name"))
        sink_text(&text, "OpenJ9");
    sink_char(&text, ' ');
    if (!put_system_property(&text, jvmti, "java.vm.version"))
        sink_rewind(&text, sink_size(&text) - 1);
    recorder->add_property("runtime", sink_string(&text));

    sink_rewind(&text, 0);
    add_variables(&text);
    add_command_line(&text);
    recorder->add_property("runtime_options", sink_string(&text));
    sink_free(&text);
}
