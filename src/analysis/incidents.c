#include "analysis/incidents.h"

void find_incidents(struct incidents *incidents, struct trace *trace)
{
    const struct model *model = &trace->model;
    struct life *life = arena_allocate(&incidents->arena, sizeof *life);
    struct incident *incident = arena_allocate(&incidents->arena, sizeof *incident);
    *VECTOR_PUSH(incidents->lives) = life;
    *VECTOR_PUSH(incidents->all) = incident;
    *incident = (struct incident){.life = life, .file = model->files.items[0]};
    life->incident_count = 1;
    for (size_t i = 0; i < model->processes.count; i++) {
        incident->process = *VECTOR_PUSH(life->processes) = model->processes.items[i];
        incident->is_snap = incident->process->summary.kind == SEGMENT_SNAP;
        *VECTOR_PUSH(incidents->by_process) = incident;
        *VECTOR_PUSH(incidents->life_by_process) = life;
    }
    for (size_t i = 0; i < model->javacores.count; i++)
        incident->javacore = *VECTOR_PUSH(life->javacores) = model->javacores.items[i];
    for (size_t i = 0; i < model->gc_logs.count; i++)
        *VECTOR_PUSH(life->gc_logs) = model->gc_logs.items[i];
}

void incidents_free(struct incidents *incidents)
{
    for (size_t i = 0; i < incidents->lives.count; i++) {
        free(incidents->lives.items[i]->processes.items);
        free(incidents->lives.items[i]->javacores.items);
        free(incidents->lives.items[i]->gc_logs.items);
    }
    free(incidents->lives.items);
    free(incidents->all.items);
    free(incidents->by_file.items);
    free(incidents->by_process.items);
    free(incidents->life_by_process.items);
    arena_free(&incidents->arena);
}
