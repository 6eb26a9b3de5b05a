/* Sorts traces, javacores and GC logs by the life that wrote them. */
#ifndef TDFT_ANALYSIS_LIVES_H
#define TDFT_ANALYSIS_LIVES_H

#include "analysis/dump_names.h"
#include "analysis/life.h"

void find_lives(life_list *lives, const struct model *model, const struct dump_runs *runs);

/* Makes each pid that had to be inferred a property, which outlasts an export. */
void note_pids_of_jvms(struct trace *trace);

#endif
