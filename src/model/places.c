#include "model/places.h"

const struct code_place *find_place(const struct process *process, struct code_address address,
                                    int64_t stored_ns)
{
    /* The map guards its own cache, which is all that a look-up changes. */
    return code_map_find((struct code_map *)&process->code, process->model->namer, address,
                         stored_ns);
}

int64_t stored_time(const struct event *event)
{
    return elapsed_ns(event_process(event)->clock->base_ns, event->steady_ns);
}

const struct code_place *event_code_place(const struct event *event, struct code_address address)
{
    return find_place(event_process(event), address, stored_time(event));
}

bool is_in_object(const struct code_place *place, const char *prefix)
{
    const char *object = place->name.object;
    return object && slice_starts_with(slice_of(basename(object)), prefix);
}

void put_unnamed_place(struct sink *out, const struct code_place *place)
{
    if (place->name.object)
        sink_printf(out, "%s+0x%jx", basename(place->name.object),
                    (uintmax_t)(place->key - place->name.bias));
    else
        sink_printf(out, "0x%jx", (uintmax_t)place->key);
}

void put_function_name(struct sink *out, const struct code_place *place)
{
    const struct source_frames *frames = &place->name.frames;
    const char *name = frames->count > 0 ? frames->items[frames->count - 1].function : NULL;
    if (name)
        sink_text(out, name);
    else
        put_unnamed_place(out, place);
}
