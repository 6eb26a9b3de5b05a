#include "intake/intake.h"

#include "intake/copies.h"
#include "intake/operands.h"
#include "intake/sent_definitions.h"
#include "intake/text_transfer.h"
#include "model/definitions.h"

struct intake {
    struct trace *trace;
    struct manifest *manifest;
    struct gathering gathering;
    struct originals originals;
    VECTOR(struct input *) definitions; /* open for as long as a copy may follow */
    VECTOR(bool) is_damaged;            /* by the model's index of a file */
    size_t read_count;
};

static void take_definitions(struct intake *intake, struct input *input, struct taken_file *taken)
{
    *VECTOR_PUSH(intake->definitions) = input;
    if (taken->original)
        note_copied_definitions(&intake->trace->model, input->name, taken->original);
    else
        taken->is_damaged |= !add_sent_definitions(intake->trace, input);
}

/* False if its reader refuses it. */
static bool take_evidence(struct intake *intake, struct input *input, struct taken_file *taken)
{
    size_t index = intake->trace->model.files.count;
    if (taken->kind == FILE_TRACE && !input->is_live && was_sent_as_text(input))
        log_say(input->log, input->name,
                "warning: its line ends were converted, as FTP's ASCII mode does; ask for it "
                "again, in binary mode or in a zip");
    /* The decoder accounts only for what goes wrong in its own reads. */
    *VECTOR_AT(intake->is_damaged, index) = input->is_damaged;
    bool is_read = add_by_kind(intake->trace, taken->kind, input);
    intake->read_count += is_read;
    taken->is_damaged |= !is_read || input->is_damaged;
    return is_read;
}

static bool take_file(struct intake *intake, struct gathered_file file)
{
    struct arena *arena = &intake->trace->model.arena;
    struct input *input = file.input;
    input->log = &intake->trace->log;
    const struct input *original = input->is_live ? NULL : find_original(&intake->originals, input);
    struct taken_file *taken = VECTOR_PUSH(intake->manifest->files);
    *taken = (struct taken_file){
        .name = arena_copy(arena, slice_of(input->name)),
        .kind = file.kind,
        .size = input->size,
        .original = original ? arena_copy(arena, slice_of(original->name)) : NULL,
        .is_damaged = input->is_damaged,
    };
    intake->manifest->has_only_named_traces &= file.kind == FILE_TRACE;
    if (file.kind == FILE_DEFINITIONS)
        take_definitions(intake, input, taken);
    else if (original)
        input_close(input);
    else
        return take_evidence(intake, input, taken);
    return true;
}

static bool take_operand(struct intake *intake, const char *operand)
{
    struct gathering *gathering = &intake->gathering;
    enum operand_outcome outcome = gather_operand(gathering, operand);
    intake->manifest->has_only_named_traces &= outcome == OPERAND_IS_FILE;
    for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
        intake->manifest->passed_over.counts[kind] += gathering->passed_over.counts[kind];
    bool goes_on = outcome != OPERAND_FAILED;
    for (size_t i = 0; i < gathering->files.count; i++) {
        if (!goes_on) {
            input_close(gathering->files.items[i].input);
        } else if (!take_file(intake, gathering->files.items[i])) {
            intake->trace->has_lost_files = true;
            goes_on = outcome == OPERAND_HOLDS_FILES && intake->trace->inputs.count <= INPUT_LIMIT;
        }
    }
    return goes_on;
}

/* A decoder cannot see every fault that a checksum has shown. */
static void pass_damage_on(const struct intake *intake)
{
    const struct model *model = &intake->trace->model;
    for (size_t file = 0; file < intake->is_damaged.count; file++) {
        for (size_t i = 0; intake->is_damaged.items[file] && i < model->processes.count; i++) {
            struct process *process = model->processes.items[i];
            bool is_its_file = process->path == model->files.items[file];
            for (size_t j = 0; j < process->jvm_file_count; j++)
                is_its_file |= process->jvm_files[j].file == file;
            process->omissions |= is_its_file ? OMITS_DAMAGED_PARTS : 0;
        }
    }
}

bool take_paths(struct trace *trace, char *const paths[], size_t count, struct manifest *manifest)
{
    *manifest = (struct manifest){.has_only_named_traces = true};
    struct intake intake = {trace, manifest,
                            .gathering = {.trace = trace, .holding = holding_create()},
                            .read_count = trace->inputs.count};
    bool is_good = true;
    for (size_t i = 0; is_good && i < count; i++)
        is_good = take_operand(&intake, paths[i]);
    if (is_good && intake.read_count == 0 && intake.definitions.count > 0 && !trace->has_lost_files)
        log_say(&trace->log, paths[0], "nothing to read: found .dat files, and no trace for them");
    is_good = is_good && intake.read_count > 0;
    if (is_good) {
        trace_finish(trace);
        pass_damage_on(&intake);
    }

    originals_free(&intake.originals);
    for (size_t i = 0; i < intake.definitions.count; i++)
        input_close(intake.definitions.items[i]);
    free(intake.definitions.items);
    free(intake.is_damaged.items);
    free(intake.gathering.files.items);
    holding_release(intake.gathering.holding);
    return is_good;
}
