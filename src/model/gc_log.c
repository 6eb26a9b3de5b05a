#include "model/gc_log.h"

void gc_log_destroy(struct gc_log *log)
{
    free(log->pauses.items);
    free(log->incidentals.items);
    free(log);
}
