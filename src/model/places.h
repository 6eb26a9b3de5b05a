/* The code at the addresses that events hold. Several threads may call these at once. */
#ifndef TDFT_MODEL_PLACES_H
#define TDFT_MODEL_PLACES_H

#include "model/model.h"

const struct code_place *find_place(const struct process *process, struct code_address address,
                                    int64_t stored_ns);
/* Its steady time as it is stored, which is how mappings are dated. */
int64_t stored_time(const struct event *event);
const struct code_place *event_code_place(const struct event *event, struct code_address address);

/* Whether its object is known, and has a file name that starts so. */
bool is_in_object(const struct code_place *place, const char *prefix);
/* object+0xOFFSET, or else the address. */
void put_unnamed_place(struct sink *out, const struct code_place *place);
/* The function that starts there, and not one that is inlined at its first instruction. */
void put_function_name(struct sink *out, const struct code_place *place);

#endif
