/* Verdicts as text. */
#ifndef TDFT_VIEWS_VERDICT_TEXT_H
#define TDFT_VIEWS_VERDICT_TEXT_H

#include "views/views.h"

/* Those of the document's verdicts that deserve the room. */
void put_verdicts(struct sink *out, const struct document *document);

#endif
