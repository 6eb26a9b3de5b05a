/*
 * What each format provides. A decoder reads inputs and adds to the model, and knows nothing else.
 */
#ifndef TDFT_DECODERS_DECODER_H
#define TDFT_DECODERS_DECODER_H

#include "input/input.h"
#include "model/building.h"
#include "model/strand.h"

enum {
    SIGNATURE_SIZE = 8
};

struct decoder {
    /* The first bytes of an input, filled up with zeros. */
    bool (*recognises)(const char start[SIGNATURE_SIZE]);
    /* Its state lives in the model's arena. */
    void *(*create)(struct model *model);
    /* False, after saying why, if nothing can be read. The input outlives the model. */
    bool (*add)(void *state, struct input *input);
    /* After the last input: completes the strands. */
    void (*finish)(void *state);
    void (*release)(void *state);
};

/* `process` may be null. */
static inline void note_damage(struct process *process, struct input *input, uint64_t offset,
                               const char *what)
{
    if (process)
        process->omissions |= OMITS_DAMAGED_PARTS;
    input_damage(input, offset, what);
}

#endif
