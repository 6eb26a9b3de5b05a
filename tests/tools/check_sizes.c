/*
 * Usage: objdump -d -w FILE | check_sizes
 * Prints the instructions whose size the decoder has wrong, and then how many it has right.
 */
#include "listing.h"
#include "unwind/x86_encoding.h"

static bool has_right_size(const uint8_t *bytes, size_t size, size_t room)
{
    /* objdump shows fwait as part of the instruction after it. */
    const uint8_t fwait = 0x9b;
    if (bytes[0] == fwait && size > 1)
        return has_right_size(bytes + 1, size - 1, room - 1);
    struct x86_encoding encoding;
    bool takes_too_few = split_instruction(bytes, size - 1, &encoding);
    return !takes_too_few && split_instruction(bytes, room, &encoding) && encoding.size == size;
}

int main(void)
{
    size_t right = 0;
    for (struct listed_instruction listed = {0}; read_listed_instruction(&listed);) {
        if (has_right_size(listed.bytes, listed.size, sizeof listed.bytes))
            right++;
        else
            fputs(listed.line, stdout);
    }
    printf("%zu\n", right);
    return 0;
}
