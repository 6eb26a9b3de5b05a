/* Reports get attached to tickets, and a JVM traces its options, which can hold passwords. */
#ifndef TDFT_REPORTS_COMMON_SECRETS_H
#define TDFT_REPORTS_COMMON_SECRETS_H

#include "model/message.h"

/*
 * Like put_message, into an empty sink. A JVM's message stops where a secret could begin, and then
 * the result is true.
 */
bool put_discreet_message(struct sink *out, const struct event *event);

#endif
