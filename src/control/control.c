#include "control/control.h"

#include "base/atomic.h"
#include "base/calendar.h"
#include "template/types.h"

static void copy_rules(char *to, const struct configuration *from)
{
    slice_copy(to, RULES_SIZE, configuration_rules(from));
}

void control_read(const struct control *control, struct configuration *copy)
{
    const struct configuration *shared = &control->configuration;
    copy->settings = shared->settings;
    if (copy->settings.trigger_count > TRIGGER_LIMIT)
        copy->settings.trigger_count = TRIGGER_LIMIT;
    for (uint32_t i = 0; i < copy->settings.trigger_count; i++) {
        memcpy(&copy->triggers[i], &shared->triggers[i], offsetof(struct trigger, hits));
        copy->triggers[i].hits = LOAD_RELAXED(shared->triggers[i].hits);
        copy->triggers[i].condition = shared->triggers[i].condition;
    }
    copy_rules(copy->rules, shared);
}

static void store_configuration(struct configuration *shared, const struct configuration *draft,
                                uint32_t first_new_trigger)
{
    const struct settings *settings = &draft->settings;
    /* Clauses already in force keep counting their hits, so they are not written again. */
    STORE_RELAXED(shared->settings.trigger_count, first_new_trigger);
    uint32_t now = (uint32_t)(clock_ns(CLOCK_MONOTONIC) / TRIGGER_LIMIT);
    for (uint32_t i = first_new_trigger; i < settings->trigger_count; i++) {
        shared->triggers[i] = draft->triggers[i];
        /* Pairs with the acquire in clauses_stamp. */
        STORE_RELEASE(shared->triggers[i].stamp, now * TRIGGER_LIMIT + i);
    }
    /* Pairs with the acquire in triggers_due. */
    STORE_RELEASE(shared->settings.trigger_count, settings->trigger_count);
    STORE_RELAXED(shared->settings.sleep_ms, settings->sleep_ms);
    STORE_RELAXED(shared->settings.thread_start_count, settings->thread_start_count);
    STORE_RELAXED(shared->settings.fatal_assert, settings->fatal_assert);
    STORE_RELAXED(shared->settings.indent, settings->indent);
    STORE_RELAXED(shared->settings.drop_when_full, settings->drop_when_full);
    copy_rules(shared->rules, draft);
    STORE_RELAXED(shared->settings.methods_epoch, settings->methods_epoch);
}

struct control *control_create(struct ring_view *ring, const struct configuration *configuration)
{
    struct recorder_header *header = ring->header;
    struct control *control = (void *)((char *)header + CONTROL_OFFSET);
    store_configuration(&control->configuration, configuration, 0);
    header->control_offset = CONTROL_OFFSET;
    header->options_offset = CONTROL_OFFSET + offsetof(struct control, configuration.rules);
    header->options_size = RULES_SIZE;
    header->history_offset = HISTORY_OFFSET;
    header->history_size = HISTORY_SIZE;
    ring->options = (struct slice){control->configuration.rules, RULES_SIZE};
    ring->history = (struct slice){(char *)header + HISTORY_OFFSET, HISTORY_SIZE};
    /* Pairs with the acquire in control_of. */
    STORE_RELEASE(header->control_version, CONTROL_VERSION);
    return control;
}

struct control *control_of(const struct ring_view *ring)
{
    char *start = (char *)ring->header;
    bool has_room =
        (char *)ring->directory - start >= (ptrdiff_t)(CONTROL_OFFSET + sizeof(struct control));
    if (LOAD_ACQUIRE(ring->header->control_version) != CONTROL_VERSION || !has_room)
        return NULL;
    return (void *)(start + CONTROL_OFFSET);
}

void control_lock(struct control *control)
{
    /* Pairs with the release in control_unlock. */
    for (int waited_ms = 0; EXCHANGE(control->lock, 1) && waited_ms < 1000; waited_ms++)
        nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
}

void control_unlock(struct control *control)
{
    STORE_RELEASE(control->lock, 0);
}

void ring_set_suspended(const struct ring_view *ring, bool suspended)
{
    if (suspended) {
        STORE_RELAXED(ring->header->was_suspended, 1);
        FETCH_OR(ring->header->detour, DETOUR_SUSPENDED);
    } else {
        FETCH_AND(ring->header->detour, (uint8_t)~DETOUR_SUSPENDED);
    }
}

void control_commit(const struct ring_view *ring, struct control *control,
                    const struct change *change, uint32_t earlier_triggers, int64_t now_ns)
{
    /* The first release's rings have no history. */
    if (change->added_rules[0] && ring->history.size == HISTORY_SIZE)
        history_add((char *)ring->history.data, configuration_rules(&control->configuration),
                    now_ns, slice_of(change->added_rules));
    store_configuration(&control->configuration, change->configuration,
                        change->clears_triggers ? 0 : earlier_triggers);
    if (change->suspension != SUSPENSION_KEPT)
        ring_set_suspended(ring, change->suspension == SUSPENSION_SET);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the check cannot see an atomic store */
void control_select(struct slice rules, const struct module_view *module, unsigned char *active,
                    bool from_scratch)
{
    static unsigned char scratch[TRACEPOINT_LIMIT];
    if (from_scratch)
        rules_reset(module, scratch);
    for (size_t id = 0; !from_scratch && id < module->count; id++)
        scratch[id] = LOAD_RELAXED(active[id]);
    rules_apply(rules, module, scratch);
    for (size_t id = 0; id < module->count; id++)
        STORE_RELAXED(active[id], scratch[id]);
}
