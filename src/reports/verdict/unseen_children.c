#include "reports/verdict/unseen_children.h"

#include "analysis/shells.h"

void note_unseen_children(struct section *section)
{
    bool has_children = false;
    for (size_t i = 0; i < section->verdicts.count; i++) {
        const struct verdict *verdict = &section->verdicts.items[i];
        const struct process *process = verdict->incident->process;
        if (!process || verdict->incident->life->is_jvm || cause_is_fault(verdict->cause) ||
            (verdict->suspect_rank && !is_shell(process)))
            return;
        has_children |= process_component(process, "probe_map") &&
                        (section->verdicts.count > 1 || is_shell(process));
    }
    if (has_children)
        add_note(section, "A child that cannot be probed, such as a static or setuid program, goes "
                          "unrecorded. To see how one ends, give it to 'tdftrace run' itself.");
}
