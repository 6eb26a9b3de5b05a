#include "analysis/lives.h"

#include "analysis/images.h"
#include "analysis/log_owners.h"
#include "model/building.h"

/* A .trc file has no field for it, so its archive keeps what the names of the dumps told. */
#define INFERRED_PID "inferred_pid"

static uint64_t pid_of_jvm(const struct process *process, const struct dump_runs *runs)
{
    if (process->summary.pid != 0)
        return process->summary.pid;
    uint64_t pid = 0;
    if (slice_to_decimal(slice_of(process_property(process, INFERRED_PID)), &pid))
        return pid;
    for (struct slice rest = slice_of(process_property(process, "runtime_options")); rest.size;) {
        struct slice option = slice_take_line(&rest);
        if (slice_take_prefix(&option, "-Dsun.java.launcher.pid=") &&
            slice_to_decimal(option, &pid))
            return pid;
    }
    pid = 0;
    for (size_t i = 0; pid == 0 && i < process->jvm_file_count; i++)
        pid = stamp_of_snap(process->model, runs, process->jvm_files[i].file).pid;
    return pid;
}

void note_pids_of_jvms(struct trace *trace)
{
    struct dump_runs runs = {0};
    find_dump_runs(&runs, trace);
    for (size_t i = 0; i < trace->model.processes.count; i++) {
        struct process *process = trace->model.processes.items[i];
        uint64_t pid = process->summary.pid == 0 ? pid_of_jvm(process, &runs) : 0;
        char text[24];
        snprintf(text, sizeof text, "%ju", (uintmax_t)pid);
        if (pid != 0)
            process_set_property(process, slice_of(INFERRED_PID), slice_of(text));
    }
    dump_runs_free(&runs);
}

/* A change of trace options between two Snaps makes two processes of one JVM. */
static bool is_same_jvm(const struct life *life, const struct process *process, uint64_t pid)
{
    const struct process *first = life->processes.items[0];
    return life->is_jvm && first->summary.start_ns == process->summary.start_ns &&
           pids_fit(life->pid, pid) &&
           slice_equals(slice_of(process_property(first, "runtime_options")),
                        slice_of(process_property(process, "runtime_options")));
}

static void place_jvm_trace(life_list *lives, const struct process *process,
                            const struct dump_runs *runs)
{
    uint64_t pid = pid_of_jvm(process, runs);
    size_t i = 0;
    while (i < lives->count && !is_same_jvm(lives->items[i], process, pid))
        i++;
    struct life *life = i < lives->count ? lives->items[i] : add_life(lives);
    life->is_jvm = true;
    life->pid = pid ? pid : life->pid;
    *VECTOR_PUSH(life->processes) = process;
}

static int by_start(const void *left, const void *right)
{
    const struct process *a = *(const struct process *const *)left;
    const struct process *b = *(const struct process *const *)right;
    int order = COMPARE(a->summary.start_ns, b->summary.start_ns);
    return order ? order : COMPARE(a->index, b->index);
}

/* A process stays the same one through an exec. */
static void place_own_recordings(life_list *lives, const struct model *model)
{
    const struct process **earlier = find_earlier_images(model);
    struct life **by_process = allocate(model->processes.count, sizeof(struct life *));
    VECTOR(const struct process *) sorted = {0};
    for (size_t i = 0; i < model->processes.count; i++) {
        if (!process_is_jvm(model->processes.items[i]))
            VECTOR_APPEND(sorted, model->processes.items[i]);
    }
    VECTOR_SORT(sorted, by_start);
    for (size_t i = 0; i < sorted.count; i++) {
        const struct process *process = sorted.items[i];
        const struct process *before = earlier[process->index];
        for (size_t j = i; !before && j-- > 0 && !process_component(process, "probe_map");)
            before = is_recorded_beside(process, sorted.items[j]) ? sorted.items[j] : NULL;
        struct life *life = before ? by_process[before->index] : NULL;
        life = by_process[process->index] = life ? life : add_life(lives);
        life->pid = process->summary.pid;
        *VECTOR_PUSH(life->processes) = process;
    }
    free(sorted.items);
    free(by_process);
    free(earlier);
}

static bool has_snap_of(const struct life *life, const struct dump_runs *runs,
                        struct dump_stamp stamp)
{
    for (size_t i = 0; i < life->processes.count; i++) {
        const struct process *process = life->processes.items[i];
        for (size_t j = 0; j < process->jvm_file_count; j++) {
            uint32_t file = process->jvm_files[j].file;
            if (are_of_one_event(stamp_of_snap(process->model, runs, file), stamp))
                return true;
        }
    }
    return false;
}

/* In containers many JVMs have one pid, and may start within moments of each other. */
static bool has_other_start(const struct life *life, const struct javacore *javacore)
{
    for (size_t i = 0; javacore->steady_start_ns != 0 && i < life->javacores.count; i++) {
        int64_t start_ns = life->javacores.items[i]->steady_start_ns;
        if (start_ns != 0 && start_ns != javacore->steady_start_ns)
            return true;
    }
    return false;
}

static struct life *owner_of_javacore(const life_list *lives, const struct javacore *javacore,
                                      const struct dump_runs *runs, struct dump_stamp stamp)
{
    life_list candidates = {0};
    for (size_t i = 0; i < lives->count; i++) {
        if (!has_other_start(lives->items[i], javacore))
            VECTOR_APPEND(candidates, lives->items[i]);
    }
    uint64_t pid = javacore->pid ? javacore->pid : stamp.pid;
    struct life *life = javacore->local_start_ns != 0
                            ? life_that_started(&candidates, pid, javacore->local_start_ns,
                                                NAMELESS_START_SPREAD_NS)
                            : NULL;
    /* The javacore may stop before it says when its JVM started. */
    for (size_t i = 0; !life && javacore->local_start_ns == 0 && i < candidates.count; i++)
        life = has_snap_of(candidates.items[i], runs, stamp) ? candidates.items[i] : NULL;
    free(candidates.items);
    return life;
}

static void place_javacore(life_list *lives, const struct model *model,
                           const struct javacore *javacore, const struct dump_runs *runs)
{
    struct dump_stamp stamp = stamp_of_javacore(model, javacore);
    struct life *life = owner_of_javacore(lives, javacore, runs, stamp);
    if (!life)
        life = add_life(lives);
    life->is_jvm = true;
    if (!life->pid)
        life->pid = javacore->pid ? javacore->pid : stamp.pid;
    if (javacore->has_zone) {
        life->has_zone = true;
        life->zone_ns = javacore->zone_ns;
    }
    *VECTOR_PUSH(life->javacores) = javacore;
}

static bool lacks_start_time(const struct process *process)
{
    return process->jvm_file_count > 0 && process->jvm_files->lacks_start_time;
}

static bool has_javacore_of(const struct life *life, const struct model *model,
                            struct dump_stamp stamp)
{
    for (size_t i = 0; i < life->javacores.count; i++) {
        if (are_of_one_event(stamp_of_javacore(model, life->javacores.items[i]), stamp))
            return true;
    }
    return false;
}

/* A core that is cut short may not say when its JVM started. Then only its name ties it to one. */
static void place_by_name(life_list *lives, const struct process *process,
                          const struct dump_runs *runs)
{
    struct dump_stamp stamp = stamp_of_snap(process->model, runs, process->jvm_files->file);
    for (size_t i = 0; i < lives->count; i++) {
        struct life *life = lives->items[i];
        if (has_snap_of(life, runs, stamp) || has_javacore_of(life, process->model, stamp)) {
            *VECTOR_PUSH(life->processes) = process;
            return;
        }
    }
    place_jvm_trace(lives, process, runs);
}

static int by_time_of_dump(const void *left, const void *right)
{
    const struct javacore *a = *(const struct javacore *const *)left;
    const struct javacore *b = *(const struct javacore *const *)right;
    /* Local time goes back once a year. */
    int order = a->steady_ns != 0 && b->steady_ns != 0 ? COMPARE(a->steady_ns, b->steady_ns)
                                                       : COMPARE(a->local_ns, b->local_ns);
    return order ? order : COMPARE(a->file, b->file);
}

static bool are_of_one_writing(const struct javacore *a, const struct javacore *b)
{
    return a->local_ns != 0 && a->local_ns == b->local_ns && pids_fit(a->pid, b->pid) &&
           (!a->own_path || !b->own_path || strcmp(a->own_path, b->own_path) == 0) &&
           (a->steady_ns == 0 || b->steady_ns == 0 || a->steady_ns == b->steady_ns);
}

static bool tells_more(const struct javacore *a, const struct javacore *b)
{
    int order = COMPARE(b->is_cut, a->is_cut);
    order = order ? order : COMPARE(a->threads.count, b->threads.count);
    order = order ? order : COMPARE(a->has_all_locks, b->has_all_locks);
    order = order ? order : COMPARE(a->local_start_ns, b->local_start_ns);
    return order ? order > 0 : a->file < b->file;
}

/* Its bytes may differ from the other's, since it was cut short or got other line ends. */
static bool is_lesser_copy(const struct model *model, const struct javacore *javacore)
{
    for (size_t i = 0; i < model->javacores.count; i++) {
        const struct javacore *other = model->javacores.items[i];
        if (are_of_one_writing(javacore, other) && tells_more(other, javacore))
            return true;
    }
    return false;
}

void find_lives(life_list *lives, const struct model *model, const struct dump_runs *runs)
{
    for (size_t i = 0; i < model->processes.count; i++) {
        const struct process *process = model->processes.items[i];
        if (process_is_jvm(process) && !lacks_start_time(process))
            place_jvm_trace(lives, process, runs);
    }
    for (size_t i = 0; i < model->javacores.count; i++) {
        if (!is_lesser_copy(model, model->javacores.items[i]))
            place_javacore(lives, model, model->javacores.items[i], runs);
    }
    for (size_t i = 0; i < model->processes.count; i++) {
        if (lacks_start_time(model->processes.items[i]))
            place_by_name(lives, model->processes.items[i], runs);
    }
    for (size_t i = 0; i < lives->count; i++)
        VECTOR_SORT(lives->items[i]->javacores, by_time_of_dump);
    place_gc_logs(lives, model);
    place_own_recordings(lives, model);
}
