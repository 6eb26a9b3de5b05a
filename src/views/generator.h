/* yajl's generator, for traced text and for numbers that may be missing. */
#ifndef TDFT_VIEWS_GENERATOR_H
#define TDFT_VIEWS_GENERATOR_H

#include "reports/common/section.h"

#include <yajl/yajl_gen.h>

/* Null gives null. */
void gen_text(yajl_gen json, const char *text);

/* NaN gives null. */
void gen_number(yajl_gen json, double number);

void gen_text_member(yajl_gen json, const char *key, const char *text);
void gen_number_member(yajl_gen json, const char *key, double number);
void gen_array_member(yajl_gen json, const char *key); /* opens it */

/* Appends the text, and frees the generator. */
void gen_finish(yajl_gen json, struct sink *out);

#endif
