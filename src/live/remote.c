#include "live/remote.h"

#include "analysis/delivery.h"
#include "analysis/option_checks.h"
#include "base/calendar.h"
#include "control/control.h"
#include "layout/records.h"
#include "live/folder_search.h"
#include "live/found_files.h"
#include "live/process_ids.h"
#include "live/process_search.h"
#include "options/methods.h"
#include "runtime/collector/folding.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *open_recorder(struct remote *remote, long pid, int access)
{
    found_files files = {0};
    find_mapped_by(&files, pid);
    int error = errno;
    /* The kernel hides the maps of a process that is not dumpable, even from its owner. */
    if (error == EACCES) {
        find_in_default_folders(&files);
        find_pids_by_locks(&files);
    }
    for (size_t i = 0; i < files.count && !remote->path; i++) {
        const struct found_file *file = &files.items[i];
        if (!file->is_in_use || (error != 0 && file->pid != pid))
            continue;
        remote->path = duplicate(slice_of(file->path));
        remote->fd = open_found(file, access);
        error = errno;
        remote->lacks_lock = remote->fd >= 0 && !file_is_in_use(remote->fd);
    }
    found_files_free(&files);
    if (remote->path)
        return remote->fd >= 0 ? NULL : strerror(error);
    if (error == ENOENT)
        return "there is no such process";
    if (error)
        return "it belongs to another user, or only root may look at its recorder";
    return "it has no recorder file: it does not use tdftrace, records in private memory, or is a "
           "forked child that has not traced yet";
}

const char *remote_open(struct remote *remote, long pid, bool to_change)
{
    *remote = (struct remote){.pid = pid, .fd = -1};
    const char *fault = open_recorder(remote, pid, to_change ? O_RDWR : O_RDONLY);
    if (fault || map_ring(&remote->ring, remote->fd, PROT_READ | (to_change ? PROT_WRITE : 0)))
        return fault;
    return errno == EBADMSG ? "its recorder file is damaged" : strerror(errno);
}

bool remote_is_running(const struct remote *remote)
{
    if (!remote->lacks_lock)
        return file_is_in_use(remote->fd);
    found_files files = {0};
    find_mapped_by(&files, remote->pid);
    const struct found_file *file = find_recording(&files, remote->ring.header->segment.recording);
    bool is_running = file && file->is_in_use;
    found_files_free(&files);
    return is_running;
}

void remote_close(struct remote *remote)
{
    if (remote->ring.header)
        munmap(remote->ring.header, remote->ring.size);
    if (remote->fd >= 0)
        close(remote->fd);
    free(remote->path);
}

static void select_in(const struct process *process, const struct change *change,
                      struct slice payload)
{
    uint32_t first_id;
    if (!payload_take(&payload, &first_id, sizeof first_id))
        return;
    for (size_t i = 0; i < process->components.count; i++) {
        const struct component *component = process->components.items[i];
        if (component->stored.first_id != first_id || component->stored.count != payload.size)
            continue;
        struct module_view view = component_view(component);
        view.auxiliary = component->module->auxiliary;
        bool is_private = component->stored.flags & MODULE_PRIVATE_ACTIVE;
        unsigned char *active = is_private
                                    ? memcpy(allocate(view.count, 1), payload.data, view.count)
                                    : (unsigned char *)payload.data;
        control_select(slice_of(change->added_rules), &view, active, false);
        struct complaint notice = {0};
        if (is_private && memcmp(active, payload.data, view.count) != 0)
            complain(&notice, slice_of(view.name),
                     "warning: {} keeps its switches in its own memory, so it cannot be changed "
                     "from outside; use TDFTRACE or tdft_configure");
        if (notice.message[0])
            change->notice(notice.message);
        if (is_private)
            free(active);
    }
}

static void select_everywhere(const struct ring_view *ring, const struct process *process,
                              const struct change *change)
{
    for (uint32_t unit = 0; unit < ring->unit_count; unit++) {
        uint32_t count = directory_chunk_at(ring->directory, ring->unit_count, unit);
        if (count == 0 || ring_chunk(ring, unit)->block.kind != BLOCK_METADATA)
            continue;
        struct slice records = chunk_records(ring, unit, count);
        for (struct record record; record_next(&records, &record);) {
            if (record.header.id == RECORD_ACTIVE)
                select_in(process, change, record.payload);
        }
    }
}

static size_t count_undelivered(const struct component *component, struct slice rules)
{
    struct module_view view = component_view(component);
    unsigned char *wanted = allocate(view.count, 1);
    rules_apply(rules, &view, wanted);
    size_t count = 0;
    for (size_t id = 0; id < view.count; id++)
        count += wanted[id] && !is_delivered(component, id);
    free(wanted);
    return count;
}

static void notice_undelivered(const struct process *process, const struct change *change)
{
    size_t count = 0;
    const char *example = NULL;
    for (size_t i = 0; process_is_recorded_jvm(process) && i < process->components.count; i++) {
        const struct component *component = process->components.items[i];
        count += count_undelivered(component, slice_of(change->added_rules));
        example = example || count == 0 ? example : component->name;
    }
    if (count == 0)
        return;
    struct sink line = sink_growing();
    sink_printf(&line,
                "warning: %zu of these tracepoints will stay silent, since the agent did not ask "
                "the JVM for them at its start; to allow for this, start it with an option such "
                "as platform=%s",
                count, example);
    change->notice(sink_string(&line));
    sink_free(&line);
}

static bool check_against(const struct process *process, struct change *change,
                          struct slice options)
{
    view_list views = {0};
    for (size_t i = 0; i < process->components.count; i++) {
        *VECTOR_PUSH(views) = component_view(process->components.items[i]);
        views.items[i].auxiliary = process->components.items[i]->module->auxiliary;
    }
    bool fits = options_fit(&views, change, options);
    if (fits)
        notice_unmatched(
            &views, change,
            "matches nothing that is loaded now; it is kept for modules that load later");
    if (fits && change->chooses_functions && !process_component(process, FUNCTIONS_COMPONENT))
        change->notice("warning: no function that could be traced has run in this "
                       "process: " NO_INSTRUMENTED_CODE_ADVICE);
    free(views.items);
    return fits;
}

enum remote_outcome remote_configure(struct remote *remote, struct change *change,
                                     struct slice options)
{
    struct control *control = control_of(&remote->ring);
    if (!control) {
        change->notice(
            "the process uses a release of libtdftrace that this command cannot control");
        return REMOTE_FAILED;
    }
    /* The lock keeps modules from loading until they can see the new rules. */
    control_lock(control);
    struct trace trace = {.log.stream = stderr, .model.has_given_definitions = true};
    enum remote_outcome outcome = REMOTE_FAILED;
    if (trace_add_descriptor(&trace, remote->path, remote->fd) &&
        trace.model.processes.count == 1) {
        control_read(control, change->configuration);
        uint32_t earlier_triggers = change->configuration->settings.trigger_count;
        outcome = change_apply(change, options) &&
                          check_against(trace.model.processes.items[0], change, options)
                      ? REMOTE_CHANGED
                      : REMOTE_BAD_OPTION;
        if (outcome == REMOTE_CHANGED) {
            int64_t now_ns = clock_ns(CLOCK_MONOTONIC) + clock_lead_of((pid_t)remote->pid);
            control_commit(&remote->ring, control, change, earlier_triggers, now_ns);
            select_everywhere(&remote->ring, trace.model.processes.items[0], change);
            notice_undelivered(trace.model.processes.items[0], change);
        }
    }
    control_unlock(control);
    trace_close(&trace);
    return outcome;
}
