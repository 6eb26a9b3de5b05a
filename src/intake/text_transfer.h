/* The damage that FTP's ASCII mode does to a binary file. */
#ifndef TDFT_INTAKE_TEXT_TRANSFER_H
#define TDFT_INTAKE_TEXT_TRANSFER_H

#include "input/input.h"

/* Whether its start has several line feeds, and a carriage return before each. */
bool was_sent_as_text(struct input *input);

#endif
