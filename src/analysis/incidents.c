#include "analysis/incidents.h"

#include "analysis/core_dumps.h"
#include "analysis/images.h"
#include "analysis/lives.h"
#include "analysis/snap_dumps.h"
#include "analysis/unnamed_threads.h"
#include "model/memory_copy.h"

struct search {
    struct incidents *incidents;
    const struct model *model;
    struct dump_runs runs;
    VECTOR(bool) is_paired; /* by file, for javacores */
};

static struct incident *add_incident(struct search *search, struct life *life, const char *file)
{
    struct incidents *incidents = search->incidents;
    struct incident *incident = arena_allocate(&incidents->arena, sizeof *incident);
    *incident = (struct incident){.index = incidents->all.count, .life = life, .file = file};
    life->incident_count++;
    return *VECTOR_PUSH(incidents->all) = incident;
}

static void set_local_time(struct incident *incident, int64_t local_ns)
{
    incident->has_time = local_ns != 0;
    incident->time_is_local = !incident->life->has_zone;
    incident->time_ns = elapsed_ns(incident->life->zone_ns, local_ns);
}

static void add_javacore(struct search *search, struct incident *incident,
                         const struct javacore *javacore)
{
    incident->javacore = javacore;
    search->is_paired.items[javacore->file] = true;
    if (incident->is_snap && incident->process->summary.kind != SEGMENT_STREAM)
        name_threads(incident->process, javacore, incident->life);
    if (incident->has_time)
        return;
    set_local_time(incident, javacore->local_ns);
    incident->time_ns = javacore_utc_ns(javacore, incident->life);
}

struct snap {
    const struct process *process;
    const struct jvm_file *file;
};

static int by_time_of_writing(const void *left, const void *right)
{
    const struct jvm_file *a = ((const struct snap *)left)->file;
    const struct jvm_file *b = ((const struct snap *)right)->file;
    int order = COMPARE(a->written_ns, b->written_ns);
    return order ? order : COMPARE(a->file, b->file);
}

typedef VECTOR(struct snap) snap_list;

static snap_list snaps_of(const struct life *life)
{
    snap_list snaps = {0};
    for (size_t i = 0; i < life->processes.count; i++) {
        const struct process *process = life->processes.items[i];
        for (size_t j = 0; j < process->jvm_file_count; j++) {
            if (process->jvm_files[j].is_snap)
                *VECTOR_PUSH(snaps) = (struct snap){process, &process->jvm_files[j]};
        }
    }
    VECTOR_SORT(snaps, by_time_of_writing);
    return snaps;
}

static void set_snap(struct search *search, struct incident *incident, struct snap snap)
{
    incident->file = search->model->files.items[snap.file->file];
    incident->process = snap.process;
    incident->is_snap = true;
    incident->origin = snap.file->is_core ? ORIGIN_CORE : ORIGIN_ITS_WRITER;
    incident->has_core |= snap.file->is_core;
    incident->has_time = snap.file->has_events && process_has_dates(snap.process);
    incident->time_is_local = false;
    incident->time_ns = snap.file->written_ns;
    search->incidents->by_file.items[snap.file->file] = incident;
}

static void add_snap(struct search *search, struct life *life, struct snap snap)
{
    struct incident *incident = add_incident(search, life, NULL);
    set_snap(search, incident, snap);
    const struct javacore *javacore =
        javacore_of_snap(search->model, &search->runs, life, snap.file);
    if (javacore && !search->is_paired.items[javacore->file])
        add_javacore(search, incident, javacore);
}

/* A Snap is written after the core, so it has more, unless it is empty or damaged. */
static bool join_snap(struct search *search, const snap_list *snaps, const struct core_dump *dump,
                      struct snap core)
{
    struct incidents *incidents = search->incidents;
    for (size_t i = 0; i < snaps->count; i++) {
        const struct jvm_file *other = snaps->items[i].file;
        struct incident *incident = incidents->by_file.items[other->file];
        if (!incident || incidents->is_set_aside.items[other->file] ||
            !core_goes_with_snap(dump, other))
            continue;
        bool has_more = !other->has_events || (other->is_damaged && !core.file->is_damaged);
        incident->has_core = true;
        incidents->by_file.items[core.file->file] = incident;
        incidents->is_set_aside.items[(has_more ? other : core.file)->file] = true;
        if (has_more)
            set_snap(search, incident, core);
        return true;
    }
    return false;
}

static bool join_stream(struct search *search, const struct core_dump *dump, struct snap core)
{
    struct incidents *incidents = search->incidents;
    for (size_t i = 0; i < core.process->jvm_file_count; i++) {
        const struct jvm_file *other = &core.process->jvm_files[i];
        if (other->is_snap || !core_is_within_stream(dump, core.process, other->written_ns))
            continue;
        struct incident *incident = incidents->by_file.items[other->file];
        if (incident)
            incident->has_core = true;
        incidents->by_file.items[core.file->file] = incident;
        incidents->is_set_aside.items[core.file->file] = true;
        return true;
    }
    return false;
}

static void add_core(struct search *search, struct life *life, const snap_list *snaps,
                     struct snap core)
{
    struct core_dump dump = core_dump_of(search->model, &search->runs, core.file);
    if (join_snap(search, snaps, &dump, core) || join_stream(search, &dump, core))
        return;
    struct incident *incident = add_incident(search, life, NULL);
    set_snap(search, incident, core);
    for (size_t i = 0; !incident->javacore && i < life->javacores.count; i++) {
        const struct javacore *javacore = life->javacores.items[i];
        if (!search->is_paired.items[javacore->file] &&
            core_goes_with_javacore(&dump, javacore, stamp_of_javacore(search->model, javacore),
                                    javacore_utc_ns(javacore, life)))
            add_javacore(search, incident, javacore);
    }
}

/* A JVM that streams its trace writes no Snap, so the stream itself leads into its last dump. */
static const struct javacore *javacore_at_end(const struct search *search,
                                              const struct incident *incident)
{
    const struct life *life = incident->life;
    if (life->javacores.count == 0 || !incident->has_time)
        return NULL;
    const struct javacore *last = life->javacores.items[life->javacores.count - 1];
    int64_t since_ns = elapsed_ns(javacore_utc_ns(last, life), incident->time_ns);
    bool is_at_end = since_ns > -DUMP_LENGTH_NS && since_ns < DUMP_LENGTH_NS;
    return is_at_end && !search->is_paired.items[last->file] ? last : NULL;
}

static enum trace_origin origin_of(const struct process *process)
{
    struct slice source = slice_of(process_property(process, COPIED_FROM));
    if (slice_is(source, COPIED_FROM_PROCESS))
        return ORIGIN_RUNNING_JVM;
    return slice_is(source, COPIED_FROM_CORE) ? ORIGIN_CORE : ORIGIN_ITS_WRITER;
}

/* All of a process's files that are no Snaps: its generations, or what we recorded or converted. */
static void add_stream(struct search *search, struct life *life, const struct process *process)
{
    struct incident *incident = NULL;
    if (process->jvm_file_count == 0) {
        incident = add_incident(search, life, process->path);
        incident->origin = origin_of(process);
        incident->has_core = incident->origin == ORIGIN_CORE;
        incident->is_snap =
            process->summary.kind == SEGMENT_SNAP || incident->origin != ORIGIN_ITS_WRITER;
        incident->time_ns = process->summary.end_ns;
        search->incidents->by_process.items[process->index] = incident;
    }
    for (size_t i = 0; i < process->jvm_file_count; i++) {
        const struct jvm_file *file = &process->jvm_files[i];
        if (file->is_snap)
            continue;
        incident = incident ? incident : add_incident(search, life, NULL);
        if (!incident->file || file->written_ns > incident->time_ns) {
            incident->file = search->model->files.items[file->file];
            incident->time_ns = file->written_ns;
        }
        search->incidents->by_file.items[file->file] = incident;
    }
    if (!incident)
        return;
    incident->process = process;
    incident->has_time = incident->time_ns != 0 && process_has_dates(process);
    const struct javacore *javacore = javacore_at_end(search, incident);
    if (javacore)
        add_javacore(search, incident, javacore);
}

static void add_incidents_of_jvm(struct search *search, struct life *life)
{
    const char *const *files = search->model->files.items;
    snap_list snaps = snaps_of(life);
    for (size_t i = 0; i < snaps.count; i++) {
        if (!snaps.items[i].file->is_core)
            add_snap(search, life, snaps.items[i]);
    }
    for (size_t i = 0; i < life->processes.count; i++)
        add_stream(search, life, life->processes.items[i]);
    /* Newest first, since a javacore is of the last core before it. */
    for (size_t i = snaps.count; i-- > 0;) {
        if (snaps.items[i].file->is_core)
            add_core(search, life, &snaps, snaps.items[i]);
    }
    free(snaps.items);
    for (size_t i = 0; i < life->javacores.count; i++) {
        const struct javacore *javacore = life->javacores.items[i];
        if (!search->is_paired.items[javacore->file])
            add_javacore(search, add_incident(search, life, files[javacore->file]), javacore);
    }
    if (life->incident_count == 0) {
        const struct gc_log *log = life->gc_logs.items[life->gc_logs.count - 1];
        set_local_time(add_incident(search, life, files[log->file]), log->local_last_ns);
    }
}

/* `run` writes how a process ended into only one of its recordings. */
static void share_ending(struct process *process, const struct process *other)
{
    if (process->summary.ending == ENDING_UNKNOWN && other->summary.ending != ENDING_UNKNOWN) {
        process->summary.ending = other->summary.ending;
        process->summary.signal = other->summary.signal;
        process->summary.end_ns = other->summary.end_ns;
    }
    for (size_t i = 0; i < other->properties.count; i++) {
        if (!process_property(process, other->properties.items[i].key))
            *VECTOR_PUSH(process->properties) = other->properties.items[i];
    }
}

/*
 * Its last program's ending is that of the process. The probes know most of any but an assertion.
 */
static void add_incident_of_own_recording(struct search *search, struct life *life)
{
    size_t count = life->processes.count;
    const struct process *last = life->processes.items[count - 1];
    if (count > 1 && is_recorded_beside(last, life->processes.items[count - 2]) &&
        last->summary.ending != ENDING_ASSERTION) {
        const struct process *beside = last;
        last = life->processes.items[count - 2];
        share_ending(search->model->processes.items[last->index], beside);
    }
    add_stream(search, life, last);
    struct incident **by_process = search->incidents->by_process.items;
    for (size_t i = 0; i < life->processes.count; i++)
        by_process[life->processes.items[i]->index] = by_process[last->index];
}

static int64_t sorting_time(const struct incident *incident)
{
    if (incident->has_time)
        return incident->time_ns;
    return incident->process ? incident->process->summary.start_ns : INT64_MAX;
}

static int by_time(const void *left, const void *right)
{
    const struct incident *a = *(const struct incident *const *)left;
    const struct incident *b = *(const struct incident *const *)right;
    int order = COMPARE(sorting_time(a), sorting_time(b));
    return order ? order : COMPARE(a->index, b->index);
}

void find_incidents(struct incidents *incidents, struct trace *trace)
{
    const struct model *model = &trace->model;
    struct search search = {.incidents = incidents, .model = model};
    VECTOR_EXTEND(search.is_paired, model->files.count);
    VECTOR_EXTEND(incidents->by_file, model->files.count);
    VECTOR_EXTEND(incidents->is_set_aside, model->files.count);
    VECTOR_EXTEND(incidents->by_process, model->processes.count);
    VECTOR_EXTEND(incidents->life_by_process, model->processes.count);
    find_dump_runs(&search.runs, trace);
    find_lives(&incidents->lives, model, &search.runs);
    for (size_t i = 0; i < incidents->lives.count; i++) {
        struct life *life = incidents->lives.items[i];
        for (size_t j = 0; j < life->processes.count; j++)
            incidents->life_by_process.items[life->processes.items[j]->index] = life;
        (life->is_jvm ? add_incidents_of_jvm : add_incident_of_own_recording)(&search, life);
    }
    VECTOR_SORT(incidents->all, by_time);
    for (size_t i = 0; i < incidents->all.count; i++)
        incidents->all.items[i]->index = i;
    dump_runs_free(&search.runs);
    free(search.is_paired.items);
}

void incidents_free(struct incidents *incidents)
{
    life_list_free(&incidents->lives);
    free(incidents->all.items);
    free(incidents->by_file.items);
    free(incidents->is_set_aside.items);
    free(incidents->by_process.items);
    free(incidents->life_by_process.items);
    arena_free(&incidents->arena);
}

size_t count_jvms(const struct incidents *incidents)
{
    size_t count = 0;
    for (size_t i = 0; i < incidents->lives.count; i++)
        count += incidents->lives.items[i]->is_jvm;
    return count;
}
