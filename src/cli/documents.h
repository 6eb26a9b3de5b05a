/* The flags that choose a view of a report. */
#ifndef TDFT_CLI_DOCUMENTS_H
#define TDFT_CLI_DOCUMENTS_H

#include "cli/command.h"
#include "reader/trace.h"
#include "views/views.h"

extern const struct flag view_flags[];

/* Ranks, writes and frees the document. The trace is only there so that it is not overwritten. */
enum status show_document(struct document *document, const struct trace *trace);

bool shows_json(void);

/* Refuses a page that would replace an input. show_document does this for its own trace. */
enum status check_page_name(const struct trace *trace);

#endif
