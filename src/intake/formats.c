#include "intake/formats.h"

#include "decoders/openj9/trc.h"
#include "decoders/tdft/tdft.h"
#include "jvm_files/hcd/dictionary.h"
#include "jvm_files/hcd/frames.h"
#include "jvm_files/javacore/reading.h"
#include "jvm_files/verbosegc/reading.h"

enum {
    START_SIZE = 4096
};

/* Files that have no events. */
static const struct {
    bool (*recognises)(const struct input *input, struct slice start);
    bool (*read)(struct model *model, struct input *input);
} formats[] = {
    {is_javacore, read_javacore},
    {is_gc_log, read_gc_log},
    {is_method_dictionary, read_method_dictionary},
};

bool is_known_format(struct input *input)
{
    char bytes[START_SIZE] = {0};
    struct slice start = {bytes, input_read(input, 0, bytes, sizeof bytes)};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].recognises(input, start))
            return true;
    }
    return is_hcd_frames(input, start) || tdft_decoder.recognises(bytes) ||
           trc_decoder.recognises(bytes);
}

bool add_by_content(struct trace *trace, struct input *input)
{
    char bytes[START_SIZE];
    input->log = &trace->log;
    struct slice start = {bytes, input_read(input, 0, bytes, sizeof bytes)};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].recognises(input, start))
            return trace_keep_input(trace, input) && formats[i].read(&trace->model, input);
    }
    return trace_add_input(trace, is_hcd_frames(input, start) ? join_hcd_frames(input) : input);
}
