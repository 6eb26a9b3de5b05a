/* Inputs that were expanded into memory. Beyond the first 64 MiB they are held in packed blocks. */
#ifndef TDFT_INTAKE_HELD_INPUT_H
#define TDFT_INTAKE_HELD_INPUT_H

#include "intake/stream.h"

/* What the inputs of one command share. It lasts until it and all of them are released. */
struct holding *holding_create(void);
void holding_release(struct holding *holding);

/* Reads the stream as far as it goes. Null if that is over a limit, which is then its fault. */
struct input *hold_stream(struct holding *holding, const char *name, struct stream *stream);

#endif
