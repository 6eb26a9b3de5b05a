#include "intake/text_transfer.h"

enum {
    SAMPLE_SIZE = 65536,
    ENOUGH_LINE_FEEDS = 4
};

bool was_sent_as_text(struct input *input)
{
    char sample[SAMPLE_SIZE];
    size_t size = input_read(input, 0, sample, sizeof sample);
    size_t count = 0;
    for (size_t i = 1; i < size; i++) {
        if (sample[i] == '\n' && sample[i - 1] != '\r')
            return false;
        count += sample[i] == '\n';
    }
    return count >= ENOUGH_LINE_FEEDS;
}
