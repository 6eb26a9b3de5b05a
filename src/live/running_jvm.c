#include "live/running_jvm.h"

#include "base/io.h"
#include "layout/folder.h"
#include "live/process_ids.h"
#include "loader/process_maps.h"
#include "model/building.h"
#include "model/memory_copy.h"
#include "process_memory/jvm_trace.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void explain_error(struct sink *why, const struct process_space *process, int error)
{
    if (error == EPERM || error == EACCES) {
        explain_refusal(why, process);
        if (may_be_openj9(process))
            sink_printf(why,
                        ". %s can instead write its own Snap (jcmd %d Dump.snap) or core, "
                        "or be started with 'tdftrace run --probe jvm'",
                        process->engine_path ? "The JVM" : "If it is an OpenJ9 JVM, it",
                        process->pid);
    } else {
        sink_text(why,
                  error == ENOENT || error == ESRCH ? "there is no such process" : strerror(error));
    }
}

static bool explain_absence(struct sink *why, const struct process_space *process)
{
    if (process->engine_path)
        sink_text(why,
                  "OpenJ9's trace engine is loaded, but has no buffers: the JVM is starting or "
                  "ending, or -Xtrace has turned all tracepoints off");
    else if (process->has_openj9)
        sink_text(why, "this OpenJ9 JVM runs without its trace engine; remove -Xtrace:none");
    else if (process->has_other_jvm)
        sink_text(why, "this JVM is not OpenJ9, and keeps no trace that can be read from outside");
    return sink_size(why) > 0;
}

enum jvm_search running_jvm_open(struct running_jvm *jvm, pid_t pid, struct sink *why)
{
    struct process_space *process = &jvm->process;
    jvm->engine = (struct jvm_engine){0};
    int error = process_space_open(process, pid);
    if (error) {
        explain_error(why, process, error);
        return JVM_OUT_OF_REACH;
    }
    struct search search = {0};
    bool is_found = find_jvm_engine(&jvm->engine, &process->base, &search,
                                    process->engine_path ? SEARCH_UNTIL_FOUND : SEARCH_BRIEFLY);
    search_free(&search);
    if (is_found)
        return JVM_FOUND;
    return explain_absence(why, process) ? JVM_OUT_OF_REACH : JVM_ABSENT;
}

void running_jvm_close(struct running_jvm *jvm)
{
    jvm_engine_free(&jvm->engine);
    process_space_close(&jvm->process);
}

bool copy_running_jvm(struct running_jvm *jvm, struct trace *trace, struct sink *lost)
{
    char name[32];
    snprintf(name, sizeof name, "process %d", jvm->process.pid);
    int64_t now_ns = clock_ns(CLOCK_REALTIME);
    struct jvm_trace copy = copy_jvm_trace(&jvm->process.base, &jvm->engine, name);
    bool has_loss = put_lost_buffers(lost, &copy);
    if (!copy.input || !trace_add_input(trace, copy.input) || trace->model.processes.count != 1)
        return false;
    struct process *process = trace->model.processes.items[0];
    process_set_property(process, slice_of(COPIED_FROM), slice_of(COPIED_FROM_PROCESS));
    if (has_loss)
        process_set_property(process, slice_of("left_out"), sink_slice(lost));
    trace_finish(trace);
    process->omissions |= copy.unsteady_buffers + copy.excess_buffers > 0 ? OMITS_THREADS : 0;
    process->omissions |= copy.damaged_buffers > 0 ? OMITS_DAMAGED_PARTS : 0;
    pid_t own_pid = own_pid_of(jvm->process.pid);
    process->summary.pid = (uint32_t)(own_pid ? own_pid : jvm->process.pid);
    /* An idle JVM's last event is long past. */
    if (now_ns > process->summary.end_ns)
        process->summary.end_ns = now_ns;
    return true;
}

static bool visit_mapping(const struct maps_line *line, void *is_jvm)
{
    *(bool *)is_jvm = is_trace_engine(line->path);
    return !*(bool *)is_jvm;
}

/* The line is "pid (name) state ...", and a name can hold anything. */
static bool describe(struct listed_jvm *jvm)
{
    const size_t fields_before_start = 19;
    char path[64];
    char line[1024];
    snprintf(path, sizeof path, "/proc/%d/stat", jvm->pid);
    ssize_t size = read_small_file(path, line, sizeof line);
    const char *name = size > 0 ? memchr(line, '(', (size_t)size) : NULL;
    const char *name_end = name ? memrchr(line, ')', (size_t)size) : NULL;
    if (!name_end || name_end < name)
        return false;
    slice_copy(jvm->program, sizeof jvm->program, slice_between(name + 1, name_end));
    struct slice rest = slice_skip(slice_between(name_end, line + size), 2);
    for (size_t i = 0; i < fields_before_start; i++)
        slice_take_until(&rest, ' ');
    uint64_t ticks;
    if (!slice_to_decimal(slice_take_until(&rest, ' '), &ticks))
        return false;
    jvm->start_ns = clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME) +
                    (int64_t)ticks * (NS_PER_SECOND / sysconf(_SC_CLK_TCK));
    return true;
}

static void visit_process(int folder, const char *name, void *context)
{
    (void)folder;
    jvm_list *jvms = context;
    uint64_t pid;
    if (!slice_to_decimal(slice_of(name), &pid))
        return;
    char path[64];
    char buffer[MAPS_BUFFER_SIZE];
    bool is_jvm = false;
    struct listed_jvm jvm = {.pid = (pid_t)pid};
    snprintf(path, sizeof path, "/proc/%d/maps", jvm.pid);
    if (visit_maps(path, buffer, visit_mapping, &is_jvm) && is_jvm && describe(&jvm))
        VECTOR_APPEND(*jvms, jvm);
}

void find_running_jvms(jvm_list *jvms)
{
    folder_visit_and_close(open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC), visit_process, jvms);
}
