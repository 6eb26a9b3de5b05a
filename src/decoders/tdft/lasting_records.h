/* Stored stacks and ledgers. Both functions return false if the record is damaged. */
#ifndef TDFT_DECODERS_TDFT_LASTING_RECORDS_H
#define TDFT_DECODERS_TDFT_LASTING_RECORDS_H

#include "decoders/tdft/recording.h"

bool read_stack(struct recording *recording, struct slice payload);
bool read_ledger(struct recording *recording, struct slice payload);

#endif
