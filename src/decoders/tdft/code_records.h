/* The records of mappings and of names for code. Each returns false if its record is malformed. */
#ifndef TDFT_DECODERS_TDFT_CODE_RECORDS_H
#define TDFT_DECODERS_TDFT_CODE_RECORDS_H

#include "model/model.h"

bool read_mapping(struct process *process, struct slice payload);
bool read_code_name(struct process *process, struct slice payload);
bool read_symbol(struct process *process, struct slice payload);

#endif
