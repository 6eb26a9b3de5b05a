/* Events, threads and doubts as text for a report. Each lives as long as the section. */
#ifndef TDFT_REPORTS_COMMON_PHRASES_H
#define TDFT_REPORTS_COMMON_PHRASES_H
#include "model/model.h"
#include "reports/common/section.h"

/* An event's message, cut to a length that suits a table. */
const char *message_of(struct section *section, const struct event *event);

/* A thread's id and name. */
const char *thread_title(struct section *section, const struct thread_name *writer);

/* See put_doubts. */
const char *spelled_doubts(struct section *section, unsigned doubts);

#endif
