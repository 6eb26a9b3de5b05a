/* How a decoder adds to the model. Each object is made when it is first met. */
#ifndef TDFT_MODEL_BUILDING_H
#define TDFT_MODEL_BUILDING_H

#include "model/model.h"

/* The name must outlive the model. Returns the index that events from this file carry. */
uint32_t model_add_file(struct model *model, const char *name);
void model_free(struct model *model);

/* It starts on the clock with no name. */
struct process *process_create(struct model *model, const char *path);
/* `wall_offset_ns` is wall time less the stored steady time, when the process started. */
void process_set_clock(struct process *process, struct slice boot, int64_t wall_offset_ns);
/* The first value given for a key stays. */
void process_set_property(struct process *process, struct slice key, struct slice value);

struct component *component_create(struct process *process, struct slice name,
                                   struct slice container);

struct thread *find_thread(struct process *process, uint64_t id);
/* The name ends at its first NUL. */
const struct thread_name *find_writer(struct process *process, uint64_t id, struct slice text);

#endif
