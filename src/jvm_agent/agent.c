/* libtdftrace-jvm.so. Whatever goes wrong here costs one line on stderr, and the JVM runs on. */
#include "base/memory.h"
#include "jvm_agent/components.h"
#include "jvm_agent/delivery.h"
#include "jvm_agent/description.h"
#include "jvm_agent/listener.h"
#include "jvm_agent/say.h"
#include "jvm_agent/thread_names.h"
#include "layout/jvm_recording.h"
#include "runtime/api/for_agent.h"

#include <tdftrace/tdftrace.h>

/* A thread that waited for a stream could hold up the whole JVM. */
#define NEVER_WAIT "buffers=nodynamic"
/* The JVM's own buffers take strings up to about this size. */
#define LONG_STRINGS "maxstringlength=8000"

static struct {
    struct java_vm *vm;
    struct sink options; /* those after the `=` */
} agent;

struct start {
    struct jvmti *jvmti;
    void *env;
    void *thread;
    const struct jvmri *jvmri;
};

static void give_up(const char *reason)
{
    SAY("%s, so the agent records nothing", reason);
}

static void add_options(struct sink *all, struct slice more)
{
    if (more.size > 0)
        sink_printf(all, "%s%.*s", sink_size(all) > 0 ? " -Xtrace:" : "", SLICE_ARGS(more));
}

/* The probes, or tracepoints in the launcher, have started it with TDFTRACE alone. */
static void configure_running_recorder(void)
{
    char error[512];
    if (!slice_contains(slice_of(secure_getenv("TDFTRACE")), "dynamic"))
        tdft_configure(NEVER_WAIT, NULL, 0);
    if (sink_size(&agent.options) > 0 &&
        tdft_configure(sink_string(&agent.options), error, sizeof error) != 0)
        SAY("ignoring the agent's options, for a recorder that was already running: %s", error);
}

static bool start_recorder(void)
{
    struct sink options = sink_growing();
    sink_text(&options, NEVER_WAIT "," LONG_STRINGS);
    add_options(&options, slice_of(secure_getenv("TDFTRACE")));
    add_options(&options, sink_slice(&agent.options));
    enum agent_start outcome = tdft_private_agent_services()->start(sink_string(&options));
    sink_free(&options);
    if (outcome == AGENT_JOINED_RECORDER)
        configure_running_recorder();
    else if (outcome == AGENT_IS_SECOND)
        SAY("%s", "another copy of the agent is already recording this JVM");
    return outcome == AGENT_STARTED_RECORDER || outcome == AGENT_JOINED_RECORDER;
}

static void load_definitions(struct jvmti *jvmti)
{
    struct sink folder = sink_growing();
    if (!put_system_property(&folder, jvmti, "java.home"))
        sink_text(&folder, slice_of(secure_getenv("JAVA_HOME")).data);
    sink_text(&folder, "/lib");
    if (!load_components(sink_string(&folder)))
        SAY("%s has no J9TraceFormat.dat, so only levels 0 to 2 are recorded, and reading them "
            "takes --defs",
            sink_string(&folder));
    sink_free(&folder);
}

static void start_recording(void *context)
{
    const struct start *start = context;
    if (!start_recorder())
        return;
    load_definitions(start->jvmti);
    describe_jvm(start->jvmti);
    note_running_threads(start->jvmti, start->env, start->thread);

    struct sink taken = sink_growing();
    sink_text(&taken, DEFAULT_DELIVERY "\n");
    ask_for_selected(start->jvmri, start->env, &taken);
    /* It stays registered: the JVM frees what other threads may be reading if a listener leaves. */
    if (start->jvmri->trace_register(start->env, record_jvm_event) == 0)
        tdft_private_agent_services()->add_property(JVM_DELIVERS_PROPERTY, sink_string(&taken));
    else
        give_up("the JVM refused a trace listener");
    sink_free(&taken);
}

static const struct jvmri *find_jvmri(void)
{
    void *table = NULL;
    if (agent.vm->functions->get_env(agent.vm, &table, JVMRI_VERSION_WANTED) != 0 || !table)
        return NULL;
    const struct jvmri *jvmri = table;
    bool is_sound =
        memcmp(jvmri->tag, "DGRI", sizeof jvmri->tag) == 0 && jvmri->size >= (int32_t)sizeof *jvmri;
    return is_sound && jvmri->trace_set && jvmri->trace_register ? jvmri : NULL;
}

static void notify_of(struct jvmti *jvmti, int event)
{
    jvmti->functions->set_event_notification_mode(jvmti, NOTIFY, event, NULL);
}

static void on_vm_init(struct jvmti *jvmti, void *env, void *thread)
{
    struct start start = {jvmti, env, thread, find_jvmri()};
    if (!start.jvmri) {
        give_up("this JVM is not OpenJ9");
        return;
    }
    /* With no trace engine the JVM still has the table, but would crash on taking a listener. */
    if (start.jvmri->trace_set(env, DEFAULT_DELIVERY) != 0) {
        give_up("this JVM's trace engine is off, as with -Xtrace:none");
        return;
    }
    /* Before the threads are listed, so that none falls between. */
    notify_of(jvmti, EVENT_THREAD_START);
    notify_of(jvmti, EVENT_THREAD_END);
    if (!try_with_memory(start_recording, &start))
        give_up("memory is short");
}

static void keep_options(void *options)
{
    if (!agent.options.begin)
        agent.options = sink_growing();
    add_options(&agent.options, slice_of(options));
}

/* Any result but 0 would keep the JVM from starting. */
TDFT_API int32_t Agent_OnLoad(struct java_vm *vm, char *options, void *reserved)
{
    static const struct jvmti_callbacks callbacks = {
        .vm_init = on_vm_init, .thread_start = note_thread_start, .thread_end = note_thread_end};
    (void)reserved;
    if (!try_with_memory(keep_options, options)) {
        give_up("memory is short");
        return 0;
    }
    /* It may be named twice, as by the user and by `tdftrace run`. */
    if (agent.vm)
        return 0;
    agent.vm = vm;
    void *interface = NULL;
    bool has_jvmti = vm->functions->get_env(vm, &interface, JVMTI_VERSION_WANTED) == 0 && interface;
    struct jvmti *jvmti = interface;
    if (has_jvmti &&
        jvmti->functions->set_event_callbacks(jvmti, &callbacks, sizeof callbacks) == 0)
        notify_of(jvmti, EVENT_VM_INIT);
    else
        give_up("this JVM offers no JVMTI");
    return 0;
}
