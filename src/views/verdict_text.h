/* Verdicts as text. */
#ifndef TDFT_VIEWS_VERDICT_TEXT_H
#define TDFT_VIEWS_VERDICT_TEXT_H

#include "views/views.h"

/* Those of the document's verdicts that deserve the room. */
void put_verdicts(struct sink *out, const struct document *document);

/* In a few lines, for a native program that has just died. */
void put_short_verdict(struct sink *out, const struct verdict *verdict);

#endif
