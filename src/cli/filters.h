/* The flags that choose events and say how they are shown. */
#ifndef TDFT_CLI_FILTERS_H
#define TDFT_CLI_FILTERS_H

#include "cli/command.h"
#include "export/text.h"

extern const struct flag filter_flags[];
extern const struct flag zone_flags[]; /* --timezone alone */
extern const struct flag style_flags[];

enum status make_filter(struct trace *trace, struct filter *filter);
enum status make_style(struct text_style *style, int fd);

/* Makes --timezone the zone of all times. make_filter does this too. */
enum status apply_zone(void);

#endif
