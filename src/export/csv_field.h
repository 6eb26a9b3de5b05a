/* Text as one field of RFC 4180. */
#ifndef TDFT_EXPORT_CSV_FIELD_H
#define TDFT_EXPORT_CSV_FIELD_H

#include "base/sink.h"

/*
 * What a spreadsheet could take for a formula gets an apostrophe before it. CSV has no escapes, so
 * control characters are spelled out only for a terminal.
 */
void put_csv_text(struct sink *out, struct slice text, bool is_terminal);

#endif
