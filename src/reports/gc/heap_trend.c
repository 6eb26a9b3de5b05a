#include "reports/gc/heap_trend.h"

struct heap_trend heap_trend_before(struct section *section, const struct model *model,
                                    const struct incident *incident)
{
    (void)section, (void)model, (void)incident;
    return (struct heap_trend){0};
}
