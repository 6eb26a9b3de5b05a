#include "reports/common/report.h"
#include "reports/waits/java_waits.h"

static void finish(void *state, const struct scene *scene, struct section *section)
{
    (void)state;
    struct wait_sites sites = {0};
    report_java_waits(section, scene, &sites);
    move_waits_to(add_wait_table(section), &sites);
    if (scene->model->javacores.count == 0)
        add_note(section, "This report needs javacores. `kill -3 PID` makes a JVM write one; take "
                          "three, some seconds apart.");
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
