/* What reading a trace has shown to be missing for the text of its events. */
#ifndef TDFT_READER_WARNINGS_H
#define TDFT_READER_WARNINGS_H

#include "reader/trace.h"

/* Of the components whose events lacked definitions or did not fit them. Returns how many. */
size_t warn_about_definitions(struct trace *trace);

/* Calls `say` with one sentence for each object that gave no names, and why. */
void list_unnamed_objects(const struct model *model, void (*say)(void *context, const char *text),
                          void *context);
void warn_about_names(struct trace *trace);

#endif
