/* Most files differ in size or at their ends, so few are read whole. */
#include "intake/copies.h"

#include "base/hash.h"

#include <xxhash.h>

enum {
    END_SIZE = 4096,
    BLOCK_SIZE = 65536,
};

struct digest {
    XXH128_hash_t hash;
    uint64_t size;
    uint64_t is_of_whole;
};

struct original {
    struct digest digest;
    struct input *input;
    bool has_whole_digest;
    UT_hash_handle hh;
};

static struct digest digest_of_ends(struct input *input)
{
    char ends[2 * END_SIZE];
    size_t size = input_read(input, 0, ends, END_SIZE);
    size += input_read(input, input->size - size, ends + size, END_SIZE);
    return (struct digest){XXH3_128bits(ends, size), input->size, false};
}

static struct digest digest_of_whole(struct input *input)
{
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        out_of_memory();
    XXH3_128bits_reset(state);
    char block[BLOCK_SIZE];
    size_t size;
    for (uint64_t at = 0; (size = input_read(input, at, block, sizeof block)) > 0; at += size)
        XXH3_128bits_update(state, block, size);
    struct digest digest = {XXH3_128bits_digest(state), input->size, true};
    XXH3_freeState(state);
    return digest;
}

static struct original *first_with(struct originals *originals, struct digest digest,
                                   struct input *input)
{
    struct original *first;
    HASH_FIND(hh, originals->by_digest, &digest, sizeof digest, first);
    if (first)
        return first;
    first = arena_allocate(&originals->arena, sizeof *first);
    *first = (struct original){.digest = digest, .input = input};
    HASH_ADD(hh, originals->by_digest, digest, sizeof digest, first);
    return first;
}

const struct input *find_original(struct originals *originals, struct input *input)
{
    struct original *alike = first_with(originals, digest_of_ends(input), input);
    if (alike->input == input)
        return NULL;
    if (!alike->has_whole_digest)
        first_with(originals, digest_of_whole(alike->input), alike->input);
    alike->has_whole_digest = true;
    const struct input *first = first_with(originals, digest_of_whole(input), input)->input;
    return first == input ? NULL : first;
}

void originals_free(struct originals *originals)
{
    HASH_CLEAR(hh, originals->by_digest);
    arena_free(&originals->arena);
}
