/*
 * A small signal stack may have room for the program's handler, but not for a sample on top of it.
 * Once the program has one, its handlers with SA_ONSTACK block the hidden signal.
 */
#ifndef TDFT_PROBES_SIGNALS_HANDLER_SHIELD_H
#define TDFT_PROBES_SIGNALS_HANDLER_SHIELD_H

#include <signal.h>

void shield_all_handlers(void);

/* For an action on its way to libc, and for one on its way back to the program. */
void add_shield(struct sigaction *action);
void hide_shield(struct sigaction *action);

#endif
