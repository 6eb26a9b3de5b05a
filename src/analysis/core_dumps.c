#include "analysis/core_dumps.h"

#include "base/text_search.h"

/* Where no name ties them: from a core to its javacore, and from a Snap to the kernel's core. */
#define UNTIL_JAVACORE_NS (NS_PER_SECOND * 10)
#define UNTIL_DEATH_NS NS_PER_SECOND

struct core_dump core_dump_of(const struct model *model, const struct dump_runs *runs,
                              const struct jvm_file *file)
{
    const struct dump_run *run = &runs->by_file.items[file->file];
    struct core_dump core = {model, runs, file, .own_name = last_in_dump_run(run)};
    core.stamp = stamp_in(core.own_name);
    if (core.stamp.date == 0)
        core.stamp = stamp_in(model->files.items[file->file]);
    return core;
}

static bool is_same_core(const struct core_dump *core, const struct jvm_file *file)
{
    struct core_dump other = core_dump_of(core->model, core->runs, file);
    if (core->stamp.date != 0 && other.stamp.date != 0)
        return are_of_one_event(core->stamp, other.stamp) &&
               core->stamp.sequence == other.stamp.sequence;
    return core->file->written_ns == file->written_ns;
}

bool core_goes_with_snap(const struct core_dump *core, const struct jvm_file *other)
{
    if (other->is_core)
        return is_same_core(core, other);
    const struct dump_run *run = &core->runs->by_file.items[other->file];
    struct dump_stamp stamp = stamp_in(core->model->files.items[other->file]);
    if (stamp.date == 0)
        stamp = stamp_in(last_in_dump_run(run));
    int64_t after_snap_ns = elapsed_ns(other->written_ns, core->file->written_ns);
    /* Two events can fall in one second, and a name without a stamp can be used twice. */
    if (core->own_name && run->names.count > 0 && after_snap_ns <= NS_PER_MS)
        return dump_run_has(run, core->own_name);
    if (core->stamp.date != 0)
        return are_of_one_event(core->stamp, stamp);
    return !core->own_name && other->has_events && after_snap_ns >= 0 &&
           after_snap_ns < UNTIL_DEATH_NS;
}

bool core_goes_with_javacore(const struct core_dump *core, const struct javacore *javacore,
                             struct dump_stamp stamp, int64_t utc_ns)
{
    if (core->stamp.date == 0 || stamp.date == 0) {
        int64_t since_ns = elapsed_ns(core->file->written_ns, utc_ns);
        return core->own_name && since_ns > -NS_PER_SECOND && since_ns < UNTIL_JAVACORE_NS;
    }
    /* A gap may be a request in the second of a fault. */

    return are_of_one_event(core->stamp, stamp) && stamp.sequence > core->stamp.sequence &&
           (stamp.sequence == core->stamp.sequence + 1 || !javacore_was_requested(javacore));
}

bool core_is_within_stream(const struct core_dump *core, const struct process *process,
                           int64_t end_ns)
{
    /* The stream may be that of the exception buffer alone. */
    return has_line_starting(slice_of(process->options), "output=") &&
           elapsed_ns(core->file->written_ns, end_ns) >= -NS_PER_MS;
}
