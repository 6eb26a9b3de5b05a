#include "intake/sent_definitions.h"

#include "defs/dat.h"
#include "model/definitions.h"

bool add_sent_definitions(struct trace *trace, struct input *input)
{
    struct model *model = &trace->model;
    size_t size = input->size < DEFINITION_FILE_LIMIT ? (size_t)input->size : DEFINITION_FILE_LIMIT;
    char *bytes = allocate(size + 1, 1);
    struct slice text = {bytes, input_read(input, 0, bytes, size)};
    size_t first = model->catalog.count;
    size_t faulty_line = dat_parse_until_fault(input->name, text, &model->catalog);
    free(bytes);
    note_sent_definitions(model, input->name, first);
    if (faulty_line > 0)
        log_say(
            &trace->log, input->name,
            "warning: line %zu is cut short or garbled; only the definitions before it are used",
            faulty_line);
    return faulty_line == 0;
}
