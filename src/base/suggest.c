#include "base/suggest.h"

enum {
    LONGEST_WORD = 96
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edit distance without regard to case, where swapping two neighbours is one edit. */
static size_t edit_distance(struct slice a, struct slice b)
{
    uint8_t rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t j = 0; j <= b.size; j++)
        rows[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= a.size; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3];
        const uint8_t *two_above = rows[(i + 1) % 3];
        char here = ascii_lower(a.data[i - 1]);
        row[0] = (uint8_t)i;
        for (size_t j = 1; j <= b.size; j++) {
            char there = ascii_lower(b.data[j - 1]);
            size_t cost = smaller(above[j], row[j - 1]) + 1;
            cost = smaller(cost, (size_t)above[j - 1] + (here != there));
            if (i > 1 && j > 1 && here == ascii_lower(b.data[j - 2]) &&
                there == ascii_lower(a.data[i - 2]))
                cost = smaller(cost, (size_t)two_above[j - 2] + 1);
            row[j] = (uint8_t)cost;
        }
    }
    return rows[a.size % 3][b.size];
}

struct suggestion suggestion_for(struct slice typed)
{
    return (struct suggestion){
        .typed = typed, .best = slice_of(""), .distance = typed.size / 3 + 2};
}

void suggestion_consider(struct suggestion *suggestion, struct slice candidate)
{
    if (candidate.size > LONGEST_WORD || suggestion->typed.size > LONGEST_WORD)
        return;
    size_t distance = edit_distance(suggestion->typed, candidate);
    if (distance < suggestion->distance && distance < suggestion->typed.size) {
        suggestion->distance = distance;
        suggestion->best = candidate;
    }
}
