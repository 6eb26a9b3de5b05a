/* Events as text, for stderr in OpenJ9's layout and for subscribers. */
#ifndef TDFT_RUNTIME_DESTINATIONS_PRINT_H
#define TDFT_RUNTIME_DESTINATIONS_PRINT_H

#include "base/sink.h"
#include "runtime/destinations/hit.h"

typedef void message_user(const struct hit *hit, const char *message, size_t size);

/* Renders the message and calls `use` with it, in a guard. */
void with_message(const struct hit *hit, message_user *use);

message_user print_event;
message_user print_failed_assertion;

#endif
