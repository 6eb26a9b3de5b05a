#include "reports/common/report.h"

static void finish(void *state, const struct scene *scene, struct section *section)
{
    (void)state, (void)scene, (void)section;
}

static void release(void *state)
{
    (void)state;
}

const struct report waits_report = {
    .name = "waits",
    .title = "Waits",
    .state_size = 1,
    .finish = finish,
    .release = release,
};
