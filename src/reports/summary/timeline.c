#include "reports/summary/timeline.h"

#include "reports/common/phrases.h"

static void widen_bins(struct timeline *timeline)
{
    timeline->shift++;
    for (size_t row = 0; row < timeline->count; row++) {
        uint32_t *bins = timeline->rows[row].bins;
        for (size_t i = 0; i < TIMELINE_BINS; i++)
            bins[i] = i < TIMELINE_BINS / 2 ? bins[2 * i] + bins[2 * i + 1] : 0;
    }
}

void timeline_feed(struct timeline *timeline, const struct event *event)
{
    if (!timeline->has_started)
        timeline->start_ns = event->steady_ns;
    timeline->has_started = true;
    uint8_t *row = VECTOR_AT(timeline->row_of, event_thread(event)->index);
    if (*row == 0 && timeline->count < TIMELINE_THREADS)
        *row = (uint8_t)++timeline->count;
    int64_t offset = elapsed_ns(timeline->start_ns, event->steady_ns);
    if (*row == 0 || offset < 0)
        return;
    while (offset >> timeline->shift >= TIMELINE_BINS)
        widen_bins(timeline);
    timeline->rows[*row - 1].writer = event->writer;
    timeline->rows[*row - 1].bins[offset >> timeline->shift]++;
}

void timeline_chart(const struct timeline *timeline, struct section *section)
{
    struct chart *chart = add_chart(
        section,
        timeline->count < TIMELINE_THREADS ? "Thread activity" : "Activity of the first 64 threads",
        UNIT_COUNT);
    chart->kind = CHART_TIMELINE;
    for (const struct timeline_row *row = timeline->rows; row < timeline->rows + timeline->count;
         row++) {
        struct series series = {0};
        for (int64_t i = 0; i < TIMELINE_BINS; i++) {
            if (row->bins[i] > 0)
                series_add(&series, elapsed_ns(-(i << timeline->shift), timeline->start_ns),
                           row->bins[i]);
        }
        if (row->writer)
            chart_take(chart, thread_title(section, row->writer), &series);
    }
}
