#include "analysis/watch.h"

const struct watch *find_watch(const struct watch *watches, const struct tracepoint *tracepoint)
{
    for (const struct watch *watch = watches; tracepoint->definition && watch->component; watch++) {
        if ((watch->id == tracepoint->id || watch->id == ANY_ID) &&
            strcmp(watch->component, tracepoint->component->name) == 0)
            return watch;
    }
    return NULL;
}

bool watch_fits(const struct watch *watch, const struct tracepoint *tracepoint)
{
    size_t count = strlen(watch->expects);
    for (size_t i = 0; i < count && i < tracepoint->argument_count; i++) {
        enum storage storage = tracepoint->arguments[i].piece->storage;
        if (watch->expects[i] != '.' &&
            watch->expects[i] !=
                (storage == STORE_TEXT ? 's' : (storage == STORE_DOUBLE ? 'd' : 'n')))
            return false;
    }
    return tracepoint->argument_count >= count;
}
