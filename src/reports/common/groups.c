#include "reports/common/groups.h"

#include "reports/common/secrets.h"

/* Paths and class names can be countless. Those past the limit share one row. */
enum {
    GROUP_LIMIT = 50000
};

struct short_text shortened(struct slice text)
{
    struct short_text copy;
    slice_copy(copy.text, sizeof copy.text, text);
    return copy;
}

struct short_text short_message_of(const struct event *event)
{
    char buffer[sizeof(struct short_text) + SINK_RESERVE_LIMIT];
    struct sink text = sink_over(buffer, sizeof buffer);
    put_discreet_message(&text, event);
    return shortened(sink_slice(&text));
}

static struct slice make_key(struct sink *key, const char *const parts[3])
{
    sink_rewind(key, 0);
    for (size_t i = 0; i < 3; i++) {
        sink_put(key, slice_first(slice_of(parts[i]), 300));
        sink_char(key, '\0');
    }
    return sink_slice(key);
}

struct group *group_add(struct groups *groups, const char *first, const char *second,
                        const char *third, double amount)
{
    char buffer[1024];
    struct sink key = sink_over(buffer, sizeof buffer);
    make_key(&key, (const char *[]){first, second, third});
    if (groups->table.all.count >= GROUP_LIMIT && !name_table_get(&groups->table, sink_slice(&key)))
        make_key(&key, (const char *[]){"(others)", NULL, NULL});
    groups->table.record_size = sizeof(struct group);
    struct name *name = name_table_find(&groups->table, sink_slice(&key));
    struct group *group = name->record;
    for (size_t i = 0; group->count == 0 && i < COUNT_OF(group->parts); i++)
        group->parts[i] =
            i == 0 ? name->text : group->parts[i - 1] + strlen(group->parts[i - 1]) + 1;
    group->index = name->index;
    group->count++;
    group->amount += amount;
    return group;
}

struct group *group_time(struct groups *groups, const char *first, const char *second, int64_t ns)
{
    struct group *group = group_add(groups, first, second, NULL, 0);
    durations_add(&group->durations, ns);
    return group;
}

const struct group *group_at(const struct groups *groups, size_t index)
{
    return index < groups->table.all.count ? groups->table.all.items[index]->record : NULL;
}

void groups_free(struct groups *groups)
{
    for (size_t i = 0; i < groups->table.all.count; i++)
        durations_free(&((struct group *)groups->table.all.items[i]->record)->durations);
    name_table_free(&groups->table);
}
