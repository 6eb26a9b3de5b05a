#include "reports/waits/hangs.h"

#include "reports/waits/java_phrases.h"
#include "reports/waits/java_symptoms.h"

static const char *joined(struct section *section, const char *first, const char *between,
                          const char *second)
{
    struct sink text = sink_growing();
    sink_printf(&text, "%s%s%s", slice_of(first).data, between, slice_of(second).data);
    return keep_and_free(section, &text);
}

static void cite(struct verdict *verdict, const struct sighting *sighting, size_t line,
                 const char *text)
{
    *VECTOR_PUSH(verdict->evidence) =
        (struct evidence){.file = sighting->dump->file, .line = line, .text = text};
}

static void cite_place(struct section *section, struct verdict *verdict,
                       const struct sighting *sighting)
{
    const struct java_thread *thread = sighting->thread;
    if (sighting->activity.kind != ACTIVITY_UNKNOWN)
        cite(verdict, sighting, thread->frames.items[sighting->activity.site].line,
             joined(section, thread->name, " is at ", site_of(section, sighting)));
}

static void add_symptom(struct section *section, struct verdict *verdict, struct symptom symptom)
{
    verdict->text = joined(section, verdict->text, " ", symptom.text);
    const struct sighting *waiter = symptom.waiter;
    if (waiter && waiter->thread->wait.object)
        cite(verdict, waiter, waiter->thread->wait.line,
             joined(section, waiter->thread->name, " waits for ", waiter->thread->wait.object));
    if (symptom.culprit)
        cite_place(section, verdict, symptom.culprit);
    if (symptom.culprit && symptom.culprit->stay->last != symptom.culprit)
        cite_place(section, verdict, symptom.culprit->stay->last);
    if (symptom.headline)
        verdict->headline = symptom.headline;
}

static void describe_dump(struct section *section, struct verdict *verdict,
                          const struct java_series *series, const struct java_dump *dump)
{
    symptom_list symptoms = {0};
    find_symptoms(&symptoms, section, series, dump);
    struct symptom worst = symptoms.count > 0 ? symptoms.items[0] : (struct symptom){0};
    free(symptoms.items);
    if (worst.importance <= REMARK && worst.threads < TELLING_CROWD)
        return;
    add_symptom(section, verdict, worst);
    *VECTOR_PUSH(verdict->next) =
        series->count > 1
            ? "tdftrace report waits has the stacks, and each thread's CPU time."
            : "Take three javacores with kill -3, some seconds apart, for tdftrace report waits.";
}

void describe_hangs(struct section *section, const struct scene *scene)
{
    struct verdict **by_file = allocate(scene->model->files.count, sizeof(struct verdict *));
    for (size_t i = 0; i < section->verdicts.count; i++) {
        struct verdict *verdict = &section->verdicts.items[i];
        if (verdict->cause == CAUSE_REQUESTED && verdict->incident->javacore)
            by_file[verdict->incident->javacore->file] = verdict;
    }
    for (size_t i = 0; i < scene->incidents.lives.count; i++) {
        struct java_series series;
        java_series_build(&series, scene->model, scene->incidents.lives.items[i]);
        for (size_t j = 0; j < series.count; j++) {
            struct verdict *verdict = by_file[series.dumps[j].javacore->file];
            if (verdict)
                describe_dump(section, verdict, &series, &series.dumps[j]);
        }
        java_series_free(&series);
    }
    free(by_file);
}
