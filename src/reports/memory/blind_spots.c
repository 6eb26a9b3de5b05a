#include "reports/memory/blind_spots.h"

#include "analysis/enablement.h"
#include "analysis/tracepoint_ids.h"

enum {
    ANY_PORT = ALLOCATOR_PORT | ALLOCATOR_PORT_LOW,
    DOUBTS_UNUSABLE = DOUBTS_NEVER_ON | DOUBT_NO_ARGUMENTS,
    DOUBTS_OF_OPTIONS = DOUBTS_NOT_ALWAYS_ON | DOUBT_NO_ARGUMENTS
};

struct need {
    const char *component;
    uint16_t id;
    unsigned allocators; /* it matters if one of these was in use */
    enum purpose {
        FOR_FREES,      /* a block is live only if its free would have shown, on whichever thread */
        FOR_RARE_FREES, /* without these, the figures are a little too high */
        FOR_ALLOCATIONS,
        FOR_PAGES
    } purpose;
};

static const struct need needs[] = {
    {"omrport", 323, ALLOCATOR_PORT, FOR_FREES},
    {"omrport", 328, ALLOCATOR_PORT_LOW, FOR_FREES},
    {"probe_mem", MEM_FREEING, ALLOCATOR_PROBE, FOR_FREES},
    {"probe_mem", MEM_REALLOCATING, ALLOCATOR_PROBE, FOR_FREES},
    {"omrport", 353, ALLOCATOR_PORT, FOR_RARE_FREES},
    {"omrport", 374, ALLOCATOR_PORT, FOR_RARE_FREES},
    {"omrport", 322, ANY_PORT, FOR_ALLOCATIONS},
    {"omrport", 325, ANY_PORT, FOR_ALLOCATIONS},
    {"omrport", 326, ANY_PORT, FOR_ALLOCATIONS},
    {"omrport", 327, ANY_PORT, FOR_ALLOCATIONS},
    {"omrport", 333, ANY_PORT, FOR_ALLOCATIONS},
    {"probe_mem", MEM_ALLOCATED, ALLOCATOR_PROBE, FOR_ALLOCATIONS},
    {"probe_mem", MEM_REALLOCATED, ALLOCATOR_PROBE, FOR_ALLOCATIONS},
    {"omrport", 485, ANY_PORT, FOR_PAGES},
    {"omrport", 486, ANY_PORT, FOR_PAGES},
    {"omrport", 487, ANY_PORT, FOR_PAGES},
    {"omrport", 488, ANY_PORT, FOR_PAGES},
    {"omrport", 489, ANY_PORT, FOR_PAGES},
    {"omrport", 490, ANY_PORT, FOR_PAGES},
    {"omrport", 504, ANY_PORT, FOR_PAGES},
    {"omrport", 509, ANY_PORT, FOR_PAGES},
};

struct subject {
    const struct scene *scene;
    unsigned allocators;
    int64_t since_ns;
    struct section *section;
};

static unsigned doubts_about_need(const struct subject *subject, const struct need *need)
{
    const struct model *model = subject->scene->model;
    unsigned doubts = 0;
    for (size_t i = 0; (need->allocators & subject->allocators) && i < model->processes.count;
         i++) {
        const struct process *process = model->processes.items[i];
        const struct module *module = find_module(process, need->component);
        /* A library that lacks a tracepoint is older than the function that has it. */
        if (need->purpose != FOR_FREES && module && need->id >= module->definitions.count)
            continue;
        struct question question = {process, need->component, need->id,
                                    .period = {subject->since_ns, INT64_MAX}};
        unsigned own = coverage_of(&subject->scene->coverage, &question);
        doubts |= own & (DOUBT_NOT_LOADED | DOUBT_NOT_PROBED) ? 0 : own;
    }
    return doubts;
}

/* Only for what the options left out: whatever else the trace lacks, it lacks for frees too. */
static bool note_switched_off(const struct subject *subject, enum purpose purpose,
                              const char *consequence)
{
    struct sink labels = sink_growing();
    unsigned doubts = 0;
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        unsigned own = needs[i].purpose == purpose ? doubts_about_need(subject, &needs[i]) : 0;
        if (own & DOUBTS_OF_OPTIONS)
            sink_printf(&labels, "%s%s.%u", doubts ? "," : "", needs[i].component, needs[i].id);
        doubts |= own & DOUBTS_OF_OPTIONS;
    }
    if (doubts)
        add_note(subject->section, "%s: %s. Also record with: maximal={%s}", consequence,
                 spelled_doubts(subject->section, doubts), sink_string(&labels));
    sink_free(&labels);
    return doubts != 0;
}

static void note_missing_frees(unsigned doubts, struct section *section)
{
    bool options_would_help = !(doubts & DOUBT_DAMAGED) || (doubts & DOUBTS_OF_OPTIONS);
    add_note(section, "Frees may be missing, so blocks may look live that are not: %s.%s%s",
             spelled_doubts(section, doubts), options_would_help ? " Record with: " : "",
             options_would_help ? MEMORY_OPTION : "");
}

enum free_record check_heap_record(const struct scene *scene, unsigned allocators, int64_t since_ns,
                                   struct section *section)
{
    struct subject subject = {scene, allocators, since_ns, section};
    unsigned doubts = 0;
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        doubts |= needs[i].purpose == FOR_FREES ? doubts_about_need(&subject, &needs[i]) : 0;
    if (doubts)
        note_missing_frees(doubts, section);
    if (doubts & DOUBTS_UNUSABLE)
        return FREES_NONE;
    bool lacks_rare_frees = note_switched_off(
        &subject, FOR_RARE_FREES,
        "Reallocations or some frees may be missing, so blocks may look live that are not");
    note_switched_off(&subject, FOR_ALLOCATIONS, "Some allocations may be missing");
    return doubts || lacks_rare_frees ? FREES_SOME : FREES_ALL;
}

void check_virtual_record(const struct scene *scene, struct section *section)
{
    struct subject subject = {scene, ANY_PORT, INT64_MIN, section};
    note_switched_off(&subject, FOR_PAGES, "Some operations on virtual memory may be missing");
}

void note_no_allocation(const struct scene *scene, struct section *section)
{
    if (coverage_of_tracepoint(&scene->coverage, "probe_mem", MEM_ALLOCATED) & DOUBTS_UNUSABLE)
        add_note(section, "No allocation was recorded. Record with: %s", MEMORY_OPTION);
    else
        add_note(section,
                 "The mem probe was on, and these events have no allocation from the heap.");
}
