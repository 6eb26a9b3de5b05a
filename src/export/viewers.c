#include "export/viewers.h"

enum {
    COUNTER_ARGUMENT_LIMIT = 4
};

uint64_t viewer_pid(const struct process *process)
{
    bool is_alone = process->model->processes.count == 1;
    return is_alone && process->summary.pid ? process->summary.pid : process->index + 1;
}

uint64_t viewer_tid(const struct thread *thread)
{
    return process_is_jvm(thread->process) ? thread->index + 1 : thread->id;
}

void put_viewer_process_name(struct sink *out, const struct process *process)
{
    const char *program = process_property(process, "program");
    sink_text(out, program ? program : basename(process->path));
    if (process->summary.pid)
        sink_printf(out, " %s:%u", slice_of(process_property(process, "host")).data,
                    process->summary.pid);
}

const char *viewer_thread_name(const struct thread_name *writer)
{
    return writer->text[0] ? writer->text : writer->thread->label;
}

bool is_counter(const struct event *event, const struct arguments *arguments)
{
    if (arguments->fit != FIT_WHOLE || arguments->count == 0 ||
        arguments->count > COUNTER_ARGUMENT_LIMIT || type_is_exceptional(event->tracepoint->type))
        return false;
    for (size_t i = 0; i < arguments->count; i++) {
        const struct piece *piece = event->tracepoint->arguments[i].piece;
        if (!strchr("diufg", piece->letter) || piece_label(piece).size == 0)
            return false;
    }
    return true;
}
