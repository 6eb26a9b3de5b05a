/* The `verdicts` key. */
#ifndef TDFT_VIEWS_VERDICT_JSON_H
#define TDFT_VIEWS_VERDICT_JSON_H

#include "views/generator.h"

void gen_verdicts(yajl_gen json, const struct section *section);

#endif
