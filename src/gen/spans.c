#include "gen/spans.h"

#include "template/pairing.h"
#include "template/types.h"

struct exits {
    size_t count;
    uint16_t last;  /* one more than its id */
    uint16_t plain; /* likewise, or 0 */
};

/* Its name tells of no particular way out. */
static bool is_plain_exit(const struct tdft_definition *entry, const struct tdft_definition *exit)
{
    size_t stem = stem_match(entry, exit);
    struct slice rest = slice_skip(slice_of(exit->name), stem);
    return stem > 0 && (slice_is(rest, "_exit") || slice_is(rest, "exit"));
}

/* To pick one of several ways out, or an exceptional one, would be to invent what happened. */
static uint16_t choose_end(const struct tdft_definition *definitions, struct exits exits)
{
    if (exits.plain)
        return exits.plain;
    bool is_sole = exits.count == 1 && definitions[exits.last - 1].type != TYPE_EXIT_EXCEPTION;
    return is_sole ? exits.last : 0;
}

uint16_t *find_span_ends(const struct module *module)
{
    const struct tdft_definition *definitions = module->definitions.items;
    size_t count = module->definitions.count;
    struct pairing *pairings = allocate(count + 1, sizeof *pairings);
    struct exits *exits = allocate(count + 1, sizeof *exits);
    for (size_t id = 0; id < count; id++) {
        if (!definitions[id].obsolete && closes_span(&definitions[id]))
            pairings[id] = find_entries(definitions, count, id);
        for (size_t i = 0; i < pairings[id].count; i++) {
            size_t entry = pairings[id].entries[i];
            exits[entry].count++;
            exits[entry].last = (uint16_t)(id + 1);
            if (is_plain_exit(&definitions[entry], &definitions[id]))
                exits[entry].plain = exits[entry].last;
        }
    }
    uint16_t *ends = allocate(count + 1, sizeof *ends);
    for (size_t id = 0; id < count; id++)
        ends[id] = definitions[id].obsolete ? 0 : choose_end(definitions, exits[id]);
    for (size_t id = 0; id < count; id++) {
        for (size_t i = 0; i < pairings[id].count && !ends[id]; i++)
            ends[id] = ends[pairings[id].entries[i]];
    }
    free(exits);
    free(pairings);
    return ends;
}
